---
- name: Build Arm NN
  ansible.builtin.import_role:
    name: crossfleet.arm.builder
    tasks_from: library
  vars:
    builder_library:
      name: "{{ __armnn_recipes[armnn_version | string] }}"
      target: "{{ armnn_target }}"
      options:
        tflite_parser: "{{ armnn_tflite_parser | default(none) }}"
        serializer: "{{ armnn_serializer | default(none) }}"

- name: Say where the result is
  ansible.builtin.set_fact:
    armnn_prefix: "{{ __builder_built.prefix }}"
