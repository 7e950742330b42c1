---
- name: Start the emulated boards
  hosts: "{{ 'emulated' if 'emulated' in groups else '!all' }}"
  gather_facts: false
  roles:
    - role: crossfleet.arm.lab
