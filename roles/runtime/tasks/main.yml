---
- name: Build the carried C and C++ runtime
  crossfleet.arm._library:
    job: "{{ _crossfleet_job }}"
