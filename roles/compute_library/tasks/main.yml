---
- name: Build the Compute Library
  crossfleet.arm._library:
    job: "{{ _crossfleet_job }}"
