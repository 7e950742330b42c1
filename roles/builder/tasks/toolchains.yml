---
- name: Set up each target's toolchain
  ansible.builtin.include_role:
    name: crossfleet.arm.toolchain
    apply:
      delegate_to: "{{ builder_host }}"
  vars:
    toolchain_target: "{{ __builder_target }}"
    toolchain_own_targets: "{{ __builder_targets }}"
    toolchain_cache_dir: "{{ __builder_cache_dir }}"
    toolchain_debian_mirror: "{{ __builder_debian_mirror }}"
    __builder_packages: "{{ __builder_found.packages }}"
  loop: "{{ __builder_found.targets }}"
  loop_control:
    loop_var: __builder_target
