---
- name: Bring the board to its state
  ansible.builtin.include_tasks: "{{ lab_state }}.yml"
