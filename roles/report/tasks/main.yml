---
- name: Make the reports from saved results
  crossfleet.arm._report:
    state: merged
    output_dir: "{{ report_output_dir }}"
    merge_from: "{{ report_merge_from }}"
    boards: "{{ report_boards }}"
  register: report_outcome
