---
- name: Prepare
  ansible.builtin.import_tasks: prepare.yml

- name: Do what needs root
  ansible.builtin.include_tasks: look_ahead.yml
  when: __builder_found.needs_exemption and not ansible_check_mode
