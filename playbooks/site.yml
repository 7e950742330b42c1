---
- name: Check the inventory, and start the results
  ansible.builtin.import_playbook: _begin.yml
  vars:
    _crossfleet_action: site
    _crossfleet_builds: true

- name: Start the emulated boards
  ansible.builtin.import_playbook: _lab.yml

- name: Probe the boards
  ansible.builtin.import_playbook: _probe.yml

- name: Build
  ansible.builtin.import_playbook: _build.yml

- name: Deploy and check
  ansible.builtin.import_playbook: _rollout.yml

- name: Report
  ansible.builtin.import_playbook: _report.yml
