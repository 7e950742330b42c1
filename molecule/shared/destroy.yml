---
- name: Stop the emulated boards
  hosts: "{{ 'emulated' if 'emulated' in groups | default([]) else '!all' }}"
  gather_facts: false
  roles:
    - role: crossfleet.arm.lab
      lab_state: stopped

- name: Destroy the rest
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Stop the sandboxes, and remove the scenario's files
      ansible.builtin.command:
        argv: ["{{ ansible_playbook_python }}", -m, support.scenario, destroy]
        removes: "{{ molecule_ephemeral_directory }}/work"
