---
- name: Build C++ from TensorFlow's protos
  crossfleet.arm._library:
    job: "{{ _crossfleet_job }}"
