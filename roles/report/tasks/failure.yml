---
- name: Note the failure
  crossfleet.arm._report:
    step: note_failure
    output_dir: "{{ report_output_dir }}"
    of: "{{ report_failed_step }}"
    result: "{{ ansible_failed_result }}"
  delegate_to: localhost
