---
- name: Write the script that attaches gdb
  crossfleet.arm._debug:
    output_dir: "{{ device_output_dir }}"
    command: "{{ device_command }}"
    script: "{{ _crossfleet_debug_script | default('') }}"
