---
- name: Choose the driver
  ansible.builtin.import_playbook: _driver.yml

- name: Examine the boards
  hosts: boards
  gather_facts: false
  tasks:
    - name: Probe, and keep a failure for the list
      block:
        - name: Probe the board
          ansible.builtin.import_role:
            name: crossfleet.arm.device
            tasks_from: probe
      rescue:
        - name: Note the failure
          crossfleet.arm._note_unprobed:
            message: "{{ ansible_failed_result.msg }}"

- name: Examine the controller and the builder, and list all that is wrong
  hosts: _crossfleet_driver
  gather_facts: false
  vars:
    _crossfleet_builder: "{{ groups.builders | default([]) | first | default('localhost') }}"
  tasks:
    - name: Examine, and fail if anything is wrong
      crossfleet.arm._doctor:
        boards: "{{ _crossfleet_boards }}"
        builder: "{{ _crossfleet_builder }}"
      delegate_to: "{{ _crossfleet_builder }}"
