---
- name: Build the distributions
  ansible.builtin.import_playbook: _make.yml
