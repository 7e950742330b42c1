---
- name: Build Boost
  crossfleet.arm._library:
    job: "{{ _crossfleet_job }}"
