---
- name: Start the emulated boards
  hosts: "{{ 'emulated' if 'emulated' in groups | default([]) else '!all' }}"
  gather_facts: false
  tasks:
    - name: Start the board, and keep a failure for the report
      block:
        - name: Start the board
          ansible.builtin.import_role:
            name: crossfleet.arm.lab
            tasks_from: started
      rescue:
        - name: Note the failure
          ansible.builtin.import_role:
            name: crossfleet.arm.report
            tasks_from: failure
          vars:
            report_failed_step: lab
