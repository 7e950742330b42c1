---
- name: Check the inventory
  ansible.builtin.import_playbook: _start.yml
  vars:
    _crossfleet_builds: true

- name: Start the emulated boards
  hosts: "{{ 'emulated' if 'emulated' in groups | default([]) else '!all' }}"
  gather_facts: false
  roles:
    - crossfleet.arm.lab

- name: Probe the boards
  ansible.builtin.import_playbook: _probe.yml

- name: Build the runtimes
  hosts: _crossfleet_driver
  gather_facts: false
  tasks:
    - name: Choose the runtimes that each board can have
      crossfleet.arm._benchmark:
        step: choose_runtimes
        boards: "{{ _crossfleet_boards }}"
        output_dir: "{{ crossfleet_output_dir | default('out') | expanduser | realpath }}"
      delegate_to: localhost
      register: _crossfleet_benchmark

    - name: Build them, apart from what deploy would ship
      ansible.builtin.import_role:
        name: crossfleet.arm.builder
      vars:
        builder_output_dir: "{{ _crossfleet_benchmark.output_dir }}"
        builder_variables:
          crossfleet_models: "{{ _crossfleet_benchmark.models }}"

- name: Measure
  hosts: boards
  gather_facts: false
  tasks:
    - name: Run the models
      ansible.builtin.import_role:
        name: crossfleet.arm.device
        tasks_from: benchmark

- name: Rank
  hosts: _crossfleet_driver
  gather_facts: false
  tasks:
    - name: Rank the runs on each kind of board
      crossfleet.arm._benchmark:
        step: rank
        boards: "{{ _crossfleet_boards }}"
        output_dir: "{{ _crossfleet_benchmark.output_dir }}"
      delegate_to: localhost
