---
- name: Build Protocol Buffers
  ansible.builtin.import_role:
    name: crossfleet.arm.builder
    tasks_from: library
  vars:
    builder_library:
      name: protobuf
      target: "{{ protobuf_target }}"

- name: Say where the result is
  ansible.builtin.set_fact:
    protobuf_prefix: "{{ __builder_built.prefix }}"
