---
- name: Check the inventory
  ansible.builtin.import_playbook: _start.yml
  vars:
    _crossfleet_needs: target

- name: Build
  hosts: _crossfleet_driver
  gather_facts: false
  roles:
    - crossfleet.arm.builder
