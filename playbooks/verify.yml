---
- name: Check the live releases again
  ansible.builtin.import_playbook: _operate.yml
  vars:
    _crossfleet_action: verify
