---
- name: Make the reports
  crossfleet.arm._report:
    state: finished
    output_dir: "{{ report_output_dir }}"
  register: report_outcome
