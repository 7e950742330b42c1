---
- name: Create the scenario's boards
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Write the inventory, and start the sandboxes if it has any
      ansible.builtin.command:
        argv: ["{{ ansible_playbook_python }}", -m, support.scenario, create]
        creates: "{{ molecule_ephemeral_directory }}/work"
