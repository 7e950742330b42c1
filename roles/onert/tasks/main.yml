---
- name: Build ONE's runtime
  ansible.builtin.import_role:
    name: crossfleet.arm.builder
    tasks_from: library
  vars:
    builder_library:
      name: onert
      target: "{{ onert_target }}"

- name: Say where the result is
  ansible.builtin.set_fact:
    onert_prefix: "{{ __builder_built.prefix }}"
