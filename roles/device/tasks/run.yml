---
- name: Run the command, and show its output
  crossfleet.arm._run:
    output_dir: "{{ device_output_dir }}"
    command: "{{ device_command }}"
    check_timeout: "{{ device_check_timeout }}"
