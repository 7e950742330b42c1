---
- name: Start the emulated boards
  hosts: emulated
  gather_facts: false
  roles:
    - role: crossfleet.arm.lab
