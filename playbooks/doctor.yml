---
- name: Choose the driver
  ansible.builtin.import_playbook: _driver.yml

- name: Examine the boards
  hosts: boards
  gather_facts: false
  tasks:
    - name: Probe, and keep a failure for the list
      block:
        - name: See whether the lab could start the board
          ansible.builtin.import_role:
            name: crossfleet.arm.lab
            tasks_from: inspect
          when: "'emulated' in group_names"

        - name: Probe the board
          ansible.builtin.import_role:
            name: crossfleet.arm.device
            tasks_from: probe
      rescue:
        - name: Note the failure
          crossfleet.arm._doctor:
            step: note_unprobed
            message: "{{ ansible_failed_result.msg }}"

- name: Examine the controller, the builds and the builder, and list all that is wrong
  hosts: _crossfleet_driver
  gather_facts: false
  tasks:
    - name: Examine, and fail if anything is wrong
      crossfleet.arm._doctor:
        step: examine
        boards: "{{ _crossfleet_boards }}"
      check_mode: true
      delegate_to: "{{ groups.builders | default([]) | first | default('localhost') }}"
