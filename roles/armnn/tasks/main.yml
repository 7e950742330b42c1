---
- name: Build Arm NN
  crossfleet.arm._library:
    job: "{{ _crossfleet_job }}"
