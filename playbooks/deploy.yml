---
- name: Check the inventory
  ansible.builtin.import_playbook: _start.yml
  vars:
    _crossfleet_action: deploy

- name: Start the results
  ansible.builtin.import_playbook: _results.yml
  vars:
    _crossfleet_action: deploy

- name: Start the emulated boards
  ansible.builtin.import_playbook: _lab.yml

- name: Probe the boards
  ansible.builtin.import_playbook: _probe.yml

- name: Roll out
  ansible.builtin.import_playbook: _rollout.yml

- name: Report
  ansible.builtin.import_playbook: _report.yml
