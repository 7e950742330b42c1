---
- name: Gather the sources for an offline build
  ansible.builtin.import_playbook: _make.yml
  vars:
    _crossfleet_step: gather
