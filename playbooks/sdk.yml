---
- name: Check the inventory
  ansible.builtin.import_playbook: _start.yml
  vars:
    _crossfleet_needs: target
    _crossfleet_builds: true

- name: Ask the boards whose target is not set
  ansible.builtin.import_playbook: _probe.yml
  vars:
    _crossfleet_targets_only: true

- name: Export the SDKs
  hosts: _crossfleet_driver
  gather_facts: false
  tasks:
    - name: Build and export each SDK
      ansible.builtin.import_role:
        name: crossfleet.arm.builder
        tasks_from: sdk

- name: See that no board was left out
  ansible.builtin.import_playbook: _require_targets.yml
