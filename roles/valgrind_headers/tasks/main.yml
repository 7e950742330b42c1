---
- name: Take Valgrind's headers
  crossfleet.arm._library:
    job: "{{ _crossfleet_job }}"
