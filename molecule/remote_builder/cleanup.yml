---
- name: Clean up
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Remove the builder
      ansible.builtin.file:
        path: "{{ molecule_ephemeral_directory }}/builder"
        state: absent
      become: true
