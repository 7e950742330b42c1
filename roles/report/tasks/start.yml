---
- name: Write reports in which no board is reached yet
  crossfleet.arm._report:
    step: start
    output_dir: "{{ report_output_dir }}"
    playbook: "{{ _crossfleet_action }}"
    boards: "{{ report_boards }}"
  delegate_to: localhost

- name: Tell the later plays that this run ends with a report
  ansible.builtin.group_by:
    key: _crossfleet_reporting
  changed_when: false
