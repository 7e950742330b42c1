---
# The first plays serve both tags. They drop a tag that is skipped, or `--skip-tags build` would skip them too.
- name: Check the inventory
  ansible.builtin.import_playbook: _start.yml
  vars:
    _crossfleet_action: site
    _crossfleet_builds: true
    _crossfleet_tags: [build, deploy]
  tags: &either
    - "{{ 'either' if 'build' in ansible_skip_tags else 'build' }}"
    - "{{ 'either' if 'deploy' in ansible_skip_tags else 'deploy' }}"

- name: Start the results
  ansible.builtin.import_playbook: _results.yml
  vars:
    _crossfleet_action: site
  tags: deploy

- name: Start the emulated boards
  ansible.builtin.import_playbook: _lab.yml
  tags: *either

- name: Probe the boards or, with no deploy, only those whose target is not set
  ansible.builtin.import_playbook: _probe.yml
  vars:
    __device_subset: "{{ 'all' if '_crossfleet_reporting' in groups else 'target' }}"
  tags: *either

- name: Build
  ansible.builtin.import_playbook: _build.yml
  tags: build

- name: Deploy and check
  ansible.builtin.import_playbook: _rollout.yml
  tags: deploy

- name: Report
  ansible.builtin.import_playbook: _report.yml
  tags: deploy
