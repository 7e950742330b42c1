---
- name: Check the inventory
  ansible.builtin.import_playbook: _start.yml

- name: Probe the boards
  ansible.builtin.import_playbook: _probe.yml

- name: Read what is live
  hosts: boards
  gather_facts: false
  tasks:
    - name: Find the packages that the live releases carry
      crossfleet.arm._audit:

- name: Audit
  hosts: _crossfleet_driver
  gather_facts: false
  tasks:
    - name: List the releases that lack a security update
      ansible.builtin.import_role:
        name: crossfleet.arm.builder
        tasks_from: audit
