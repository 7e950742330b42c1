---
# Takes the step of the role `device` that _crossfleet_action names on each board, and reports.
- name: Check the inventory
  ansible.builtin.import_playbook: _start.yml

- name: Start the results
  ansible.builtin.import_playbook: _results.yml

- name: Work on the boards
  hosts: boards
  gather_facts: false
  tasks:
    - name: Take the step
      ansible.builtin.import_role:
        name: crossfleet.arm.device
        tasks_from: carry_on
      vars:
        __device_step: "{{ _crossfleet_action | default('status') }}"

- name: Report
  ansible.builtin.import_playbook: _report.yml
