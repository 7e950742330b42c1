---
- name: Build ONNX Runtime
  ansible.builtin.import_role:
    name: crossfleet.arm.builder
    tasks_from: library
  vars:
    builder_library:
      name: onnxruntime
      target: "{{ onnxruntime_target }}"

- name: Say where the result is
  ansible.builtin.set_fact:
    onnxruntime_prefix: "{{ __builder_built.prefix }}"
