---
- name: Build the example library hello
  ansible.builtin.import_role:
    name: crossfleet.arm.builder
    tasks_from: library
  vars:
    builder_library:
      name: hello
      target: "{{ hello_target }}"

- name: Say where the result is
  ansible.builtin.set_fact:
    hello_prefix: "{{ __builder_built.prefix }}"
