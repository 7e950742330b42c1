---
- name: Probe
  hosts: boards
  gather_facts: false
  tasks:
    - name: Probe the boards
      ansible.builtin.import_role:
        name: crossfleet.arm.device
        tasks_from: probe
