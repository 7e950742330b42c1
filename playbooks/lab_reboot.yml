---
- name: Check the inventory
  ansible.builtin.import_playbook: _start.yml
  vars:
    _crossfleet_needs: emulated

- name: Reboot the emulated boards
  hosts: emulated
  gather_facts: false
  roles:
    - role: crossfleet.arm.lab
      lab_state: rebooted
