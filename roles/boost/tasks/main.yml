---
- name: Build Boost
  ansible.builtin.import_role:
    name: crossfleet.arm.builder
    tasks_from: library
  vars:
    builder_library:
      name: boost
      target: "{{ boost_target }}"

- name: Say where the result is
  ansible.builtin.set_fact:
    boost_prefix: "{{ __builder_built.prefix }}"
