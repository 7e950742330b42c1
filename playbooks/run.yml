---
- name: Run an app
  ansible.builtin.import_playbook: _inspect.yml
  vars:
    _crossfleet_step: run
