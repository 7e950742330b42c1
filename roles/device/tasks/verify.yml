---
- name: Run the checks of the live releases again
  crossfleet.arm._verify:
    output_dir: "{{ device_output_dir }}"
    lock_wait: "{{ device_lock_wait }}"
    check_timeout: "{{ device_check_timeout }}"
    test_retries: "{{ device_test_retries }}"
