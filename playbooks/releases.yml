---
- name: Check the inventory
  ansible.builtin.import_playbook: _start.yml
  vars:
    _crossfleet_needs: nothing

- name: Probe the boards
  ansible.builtin.import_playbook: _probe.yml

- name: Releases
  hosts: _crossfleet_driver
  gather_facts: false
  tasks:
    - name: List the builds
      ansible.builtin.import_role:
        name: crossfleet.arm.report
        tasks_from: releases
