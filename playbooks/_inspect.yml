---
# Takes the step of the role `device` that _crossfleet_step names on each board, and makes no report.
- name: Check the inventory
  ansible.builtin.import_playbook: _start.yml

- name: Look at the boards
  hosts: boards
  gather_facts: false
  tasks:
    - name: Take the step
      ansible.builtin.import_role:
        name: crossfleet.arm.device
        tasks_from: "{{ _crossfleet_step | default('logs') }}"
