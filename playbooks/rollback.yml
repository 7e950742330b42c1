---
- name: Return to the releases before
  ansible.builtin.import_playbook: _operate.yml
  vars:
    _crossfleet_action: rollback
