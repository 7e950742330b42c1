---
- name: Build doctest, the test runner
  crossfleet.arm._library:
    job: "{{ _crossfleet_job }}"
