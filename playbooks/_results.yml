---
- name: Start the results
  hosts: _crossfleet_driver
  gather_facts: false
  tasks:
    - name: Start the results
      ansible.builtin.import_role:
        name: crossfleet.arm.report
        tasks_from: start
