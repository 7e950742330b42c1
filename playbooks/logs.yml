---
- name: Show or fetch the services' logs
  ansible.builtin.import_playbook: _inspect.yml
  vars:
    _crossfleet_step: logs
