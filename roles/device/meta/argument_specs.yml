---
argument_specs:
  main:
    short_description: Put built stacks on a board, and activate them once their checks pass there
    description:
      - Probes the board, refuses it if a release cannot run there, uploads what it lacks beside the live release,
        runs the checks, and only then moves C(~/crossfleet/STACK/current). The host fails unless all of that passed.
      - The board needs no Python. Everything runs as the login user, but for a change to an app's C(system) or capabilities.
      - Run it in a play with C(gather_facts) off, after the C(crossfleet.arm.build) playbook.
    options:
      device_stacks:
        type: list
        elements: str
        description: The stacks and apps that the board gets. If there are apps, all of them are the default.
      device_target:
        type: str
        description: The target that the board's stacks are built for. If empty, the preset that suits its userland and CPU.
      device_release:
        type: raw
        description: The build to ship, as a version or a release's hash, or a mapping from stacks to those. If empty, the latest.
      device_output_dir:
        type: path
        description: The folder on the controller for distributions, results and reports.
      device_keep_releases:
        type: int
        description: How many releases of each stack the board keeps, counting the live one. A rollback needs 2.
      device_upload_limit:
        type: raw
        description: The most that is sent to the board in a second, such as C(500kB) or C(4Mbit). 0 means no limit.
      device_lock_wait:
        type: int
        description:
          Seconds to wait while another controller holds the board's lock. A dead controller's lock lapses in 60.
      device_allow_volatile_home:
        type: bool
        description:
          Whether to change a board whose home a reboot empties, as under a read-only overlay root.
          By default, only the lab's boards are.
      device_run_checks:
        type: bool
        description: If false, releases are activated unchecked, and the report says that each check was skipped.
      device_check_timeout:
        type: int
        description: The time limit, in seconds, for each command of a check. With 0, each check has its stack's limit.
      device_test_retries:
        type: int
        description: How many more times to run a test that fails. If it then passes, the check is C(flaky).
      device_expected_failures:
        type: dict
        description: Tests that may fail without failing their check, each by its name, with the reason as the value.
      device_split_tests:
        type: bool
        description:
          Whether the boards of one kind in a wave share each test suite, so that every test runs on just one of them.
          It has effect only in the collection's playbooks.
      device_before_activate:
        type: str
        description: A shell command to run on the board before a release goes live. If it fails, the release does not.
      device_after_activate:
        type: str
        description: A shell command to run on the board once a release is live. If it fails, the board is rolled back.
      device_health_check:
        type: str
        description: A shell command to run on the board last of all. If it fails, the board is rolled back.
      device_command:
        type: str
        description: What the playbook C(run) runs, for C(sh), or C(debug) attaches to. If empty, the board's first app.
      device_hook_timeout:
        type: int
        description: The time limit, in seconds, for each of those three commands.
