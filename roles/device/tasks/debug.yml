---
- name: Write the script that attaches gdb
  crossfleet.arm._inspect:
    step: debug
    script: "{{ _crossfleet_debug_script | default('') }}"
