---
- name: Cut the emulated boards' power
  ansible.builtin.import_playbook: _power.yml
  vars:
    _crossfleet_step: cut
