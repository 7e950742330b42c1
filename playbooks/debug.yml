---
- name: Prepare to attach gdb
  ansible.builtin.import_playbook: _inspect.yml
  vars:
    _crossfleet_step: debug
