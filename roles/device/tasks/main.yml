---
- name: Learn what the board is and what it holds
  ansible.builtin.import_tasks: probe.yml

- name: Admit, upload, check and activate
  ansible.builtin.import_tasks: deploy.yml
