---
- name: Prepare
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Make the builder
      ansible.builtin.command:
        argv: ["{{ playbook_dir }}/make_builder.sh", "{{ molecule_ephemeral_directory }}/builder"]
        creates: "{{ molecule_ephemeral_directory }}/builder/ssh_config"
