---
argument_specs:
  main:
    short_description: Private. Decide which boards are deployed to, and in which order
    description: This role is private to the collection's playbooks, and may change in any release.
    options:
      rollout_boards:
        type: list
        elements: str
        description: The boards of this run, all probed.
      rollout_canaries:
        type: raw
        description:
          The boards that go first, as a number, a percentage or a list of names. If one fails, the rollout halts.
      rollout_wave_size:
        type: raw
        description: How many boards are in each later wave, as a number or a percentage.
      rollout_max_failures:
        type: raw
        description: How many boards may fail, as a number or a percentage. One more halts the rollout.
      rollout_rollback_on_halt:
        type: bool
        description: Whether a rollout that halts rolls back the boards that it has changed.
      rollout_output_dir:
        type: path
        description: The folder on the controller for distributions, results and reports.
