---
- name: Converge
  ansible.builtin.import_playbook: crossfleet.arm.bootstrap
