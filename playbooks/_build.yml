---
- name: Build
  hosts: _crossfleet_driver
  gather_facts: false
  tasks:
    - name: Build, and keep a failure for the report
      block:
        - name: Build the distributions
          ansible.builtin.import_role:
            name: crossfleet.arm.builder
            rolespec_validate: false
      rescue:
        - name: Note the failure
          ansible.builtin.import_role:
            name: crossfleet.arm.report
            tasks_from: failure
          vars:
            report_failed_step: build

    - name: See that no board was left out, unless the report will tell
      ansible.builtin.import_role:
        name: crossfleet.arm.builder
        tasks_from: every_board
      when: "'_crossfleet_reporting' not in groups"
