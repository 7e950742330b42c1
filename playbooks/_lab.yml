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
          crossfleet.arm._save_failure:
            step: lab
            result: "{{ ansible_failed_result }}"
            output_dir: "{{ crossfleet_output_dir | default('out') | expanduser | realpath }}"
