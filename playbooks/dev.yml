---
- name: Check the inventory
  ansible.builtin.import_playbook: _start.yml
  vars:
    _crossfleet_builds: true

- name: Choose the board
  hosts: _crossfleet_driver
  gather_facts: false
  tasks:
    - name: See that there is just one
      crossfleet.arm._dev:
        step: choose
        boards: "{{ _crossfleet_boards }}"
      delegate_to: localhost

- name: Start the emulated board
  hosts: "{{ 'emulated' if 'emulated' in groups | default([]) else '!all' }}"
  gather_facts: false
  roles:
    - crossfleet.arm.lab

- name: Develop
  hosts: boards
  gather_facts: false
  tasks:
    - name: Probe the board, and choose the app
      crossfleet.arm._dev:
        step: prepare_board

    - name: Prepare the controller to build
      ansible.builtin.import_role:
        name: crossfleet.arm.builder
        tasks_from: for_dev
      vars:
        builder_host: localhost
        builder_workers: []
        builder_boards: ["{{ inventory_hostname }}"]

    - name: Build and run the app after each save
      crossfleet.arm._dev:
        step: develop
      delegate_to: localhost
