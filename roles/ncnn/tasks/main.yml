---
- name: Build ncnn
  ansible.builtin.import_role:
    name: crossfleet.arm.builder
    tasks_from: library
  vars:
    builder_library:
      name: ncnn
      target: "{{ ncnn_target }}"

- name: Say where the result is
  ansible.builtin.set_fact:
    ncnn_prefix: "{{ __builder_built.prefix }}"
