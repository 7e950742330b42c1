---
- name: List the builds, where each has passed, and where each is live
  crossfleet.arm._report:
    step: list_releases
    output_dir: "{{ report_output_dir }}"
    boards: "{{ report_boards }}"
  delegate_to: localhost
