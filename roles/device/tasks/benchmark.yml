---
- name: Run the models in a scratch folder, under the board's lock
  crossfleet.arm._benchmark:
    output_dir: "{{ device_output_dir }}/benchmark"
    lock_wait: "{{ device_lock_wait }}"
    check_timeout: "{{ device_check_timeout }}"
