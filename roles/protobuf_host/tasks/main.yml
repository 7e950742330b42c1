---
- name: Build protoc for the builder
  crossfleet.arm._library:
    job: "{{ _crossfleet_job }}"
