---
- name: Read what is live
  ansible.builtin.import_playbook: _inspect.yml
  vars:
    _crossfleet_step: audit

- name: Audit
  hosts: _crossfleet_driver
  gather_facts: false
  tasks:
    - name: List the releases that lack a security update
      ansible.builtin.import_role:
        name: crossfleet.arm.builder
        tasks_from: audit
