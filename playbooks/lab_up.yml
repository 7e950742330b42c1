---
- name: Check the inventory
  ansible.builtin.import_playbook: _start.yml
  vars:
    _crossfleet_needs: emulated

- name: Start the emulated boards
  hosts: emulated
  gather_facts: false
  roles:
    - role: crossfleet.arm.lab
