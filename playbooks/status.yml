---
- name: Find the live releases and their drift
  ansible.builtin.import_playbook: _operate.yml
  vars:
    _crossfleet_action: status
