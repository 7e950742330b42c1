---
- name: Make the reports from saved results
  crossfleet.arm._report:
    step: merge
    output_dir: "{{ report_output_dir }}"
    merge_from: "{{ report_merge_from }}"
    boards: "{{ report_boards }}"
  delegate_to: localhost
  register: report_outcome

- name: Fail unless every board passed
  ansible.builtin.fail:
    msg: "{{ report_outcome.failure }}"
  when: report_outcome.failure != ''
