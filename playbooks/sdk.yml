---
- name: Build and export the SDKs
  ansible.builtin.import_playbook: _make.yml
  vars:
    _crossfleet_step: sdk
