---
- name: Build TensorFlow's C++ library
  ansible.builtin.import_role:
    name: crossfleet.arm.builder
    tasks_from: library
  vars:
    builder_library:
      name: tensorflow
      target: "{{ tensorflow_target }}"

- name: Say where the result is
  ansible.builtin.set_fact:
    tensorflow_prefix: "{{ __builder_built.prefix }}"
