---
- name: Build the Compute Library
  ansible.builtin.import_role:
    name: crossfleet.arm.builder
    tasks_from: library
  vars:
    builder_library:
      name: "{{ __compute_library_recipes[compute_library_version | string] }}"
      target: "{{ compute_library_target }}"
      options:
        arch: "{{ compute_library_arch | default(none) }}"
        neon: "{{ compute_library_neon | default(none) }}"
        opencl: "{{ compute_library_opencl | default(none) }}"
        debug: "{{ compute_library_debug | default(none) }}"
        asserts: "{{ compute_library_asserts | default(none) }}"
        examples: "{{ compute_library_examples | default(none) }}"

- name: Say where the result is
  ansible.builtin.set_fact:
    compute_library_prefix: "{{ __builder_built.prefix }}"
