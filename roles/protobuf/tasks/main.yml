---
- name: Build protobuf for the board
  crossfleet.arm._library:
    job: "{{ _crossfleet_job }}"
