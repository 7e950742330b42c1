---
- name: See that no board was left out
  hosts: _crossfleet_driver
  gather_facts: false
  tasks:
    - name: Fail if nothing could be made for a board
      crossfleet.arm._require_targets:
        boards: "{{ _crossfleet_boards }}"
      delegate_to: localhost
