---
- name: Start the emulated boards
  ansible.builtin.import_playbook: _power.yml
  vars:
    _crossfleet_step: started
