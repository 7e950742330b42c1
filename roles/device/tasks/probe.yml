---
- name: Probe the board
  crossfleet.arm._probe:
    output_dir: "{{ device_output_dir }}"
    stacks: "{{ device_stacks }}"
    target: "{{ device_target }}"
    run_checks: "{{ device_run_checks }}"
    split_tests: "{{ device_split_tests }}"
    expected_failures: "{{ device_expected_failures }}"
    allow_volatile_home: "{{ device_allow_volatile_home }}"
    upload_limit: "{{ device_upload_limit }}"
    release: "{{ device_release }}"
    before_activate: "{{ device_before_activate }}"
    after_activate: "{{ device_after_activate }}"
    health_check: "{{ device_health_check }}"
    hook_timeout: "{{ device_hook_timeout }}"
