---
- name: Build, deploy, check and report
  ansible.builtin.import_playbook: playbooks/site.yml
