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
      rescue:
        - name: Note the failure
          crossfleet.arm._save_failure:
            step: build
            result: "{{ ansible_failed_result }}"
            output_dir: "{{ builder_output_dir }}"
          delegate_to: localhost
