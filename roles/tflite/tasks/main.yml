---
- name: Build TensorFlow Lite
  ansible.builtin.import_role:
    name: crossfleet.arm.builder
    tasks_from: library
  vars:
    builder_library:
      name: tflite
      target: "{{ tflite_target }}"

- name: Say where the result is
  ansible.builtin.set_fact:
    tflite_prefix: "{{ __builder_built.prefix }}"
