---
- name: Take apps off the boards
  ansible.builtin.import_playbook: _operate.yml
  vars:
    _crossfleet_action: remove
    _crossfleet_required: {crossfleet_remove: camera}
