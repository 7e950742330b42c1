---
- name: Build FlatBuffers
  ansible.builtin.import_role:
    name: crossfleet.arm.builder
    tasks_from: library
  vars:
    builder_library:
      name: flatbuffers
      target: "{{ flatbuffers_target }}"

- name: Say where the result is
  ansible.builtin.set_fact:
    flatbuffers_prefix: "{{ __builder_built.prefix }}"
