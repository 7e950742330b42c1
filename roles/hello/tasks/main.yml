---
- name: Build the hello library
  crossfleet.arm._library:
    job: "{{ _crossfleet_job }}"
