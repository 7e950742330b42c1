---
- name: Check the inventory
  ansible.builtin.import_playbook: _start.yml

- name: Probe the boards
  ansible.builtin.import_playbook: _probe.yml

- name: Debug
  hosts: boards
  gather_facts: false
  tasks:
    - name: Prepare to attach gdb
      ansible.builtin.import_role:
        name: crossfleet.arm.device
        tasks_from: debug
