---
# Remake the reports after a run that died, or merge those of several runs. No board is touched.
- name: Check the inventory
  ansible.builtin.import_playbook: _start.yml
  vars:
    _crossfleet_needs: nothing

- name: Report on saved results
  hosts: _crossfleet_driver
  gather_facts: false
  tasks:
    - name: Make the reports
      ansible.builtin.import_role:
        name: crossfleet.arm.report
      delegate_to: localhost
      vars:
        report_boards: "{{ _crossfleet_boards }}"

    - name: Fail unless every board passed
      ansible.builtin.fail:
        msg: "{{ report_outcome.failure }}"
      when: report_outcome.failure != ''
