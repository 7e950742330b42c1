---
argument_specs:
  main:
    short_description: Build ncnn
    description: >-
      Builds ncnn for an Arm target on the play's host, after the toolchain and all that it needs, and sets C(ncnn_prefix) to
      the folder with the result.
    options:
      ncnn_target:
        description: >-
          What to build for: a preset, or one of C(crossfleet_targets). By default, C(crossfleet_target), or else C(armhf).
        type: str
