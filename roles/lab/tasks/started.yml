---
- name: Inspect the board
  ansible.builtin.import_tasks: inspect.yml

- name: Boot the board
  ansible.builtin.include_tasks: boot.yml
  when: not (__lab_found.up or ansible_check_mode)
