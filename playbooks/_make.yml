---
# Takes the step of the role `builder` that _crossfleet_step names, for all that the boards need.
- name: Check the inventory
  ansible.builtin.import_playbook: _start.yml
  vars:
    _crossfleet_needs: target
    _crossfleet_builds: true

- name: Ask the boards whose target is not set
  ansible.builtin.import_playbook: _probe.yml
  vars:
    __device_subset: target

- name: Build
  hosts: _crossfleet_driver
  gather_facts: false
  tasks:
    - name: Take the step
      ansible.builtin.import_role:
        name: crossfleet.arm.builder
        tasks_from: "{{ _crossfleet_step | default('main') }}"

    - name: See that no board was left out
      ansible.builtin.import_role:
        name: crossfleet.arm.builder
        tasks_from: every_board
