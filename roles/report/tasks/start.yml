---
- name: Write reports in which no board is reached yet
  crossfleet.arm._report:
    state: started
    output_dir: "{{ report_output_dir }}"
    playbook: "{{ report_playbook }}"
    boards: "{{ report_boards }}"
