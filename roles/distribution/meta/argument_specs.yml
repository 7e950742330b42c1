---
argument_specs:
  main:
    short_description: Pack a distribution and write its manifest
    description: Private. The builder role runs it.
    options:
      distribution_plan:
        description: One stack for one target, as the plan gives it.
        type: dict
        required: true
      distribution_cache_dir:
        description: The builder's cache, whose store has every library of the stack.
        type: str
        required: true
      distribution_output_dir:
        description: The folder on the controller below which the archive lands.
        type: str
        required: true
