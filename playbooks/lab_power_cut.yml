---
- name: Check the inventory
  ansible.builtin.import_playbook: _start.yml
  vars:
    _crossfleet_needs: emulated

- name: Cut the emulated boards' power
  hosts: emulated
  gather_facts: false
  roles:
    - role: crossfleet.arm.lab
      lab_state: cut
