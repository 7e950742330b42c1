---
- name: Look for the cross compiler and the build tools
  crossfleet.arm._toolchain:
    step: find_missing
    packages: "{{ __toolchain_packages + __builder_packages | default([]) }}"
    target: "{{ toolchain_target }}"
    targets: "{{ toolchain_own_targets }}"
  register: __toolchain_builder

- name: Install what is missing
  ansible.builtin.apt:
    name: "{{ __toolchain_builder.missing }}"
    install_recommends: false
    update_cache: true
    lock_timeout: 300
  become: true
  when: __toolchain_builder.missing | length > 0 and not ansible_check_mode

- name: Say what would be installed
  ansible.builtin.debug:
    msg: "Would install: {{ __toolchain_builder.missing | join(', ') }}"
  when: __toolchain_builder.missing | length > 0 and ansible_check_mode

- name: Write the toolchain files, and install and try a toolchain or sysroot of the user's own
  crossfleet.arm._toolchain:
    step: set_up
    target: "{{ toolchain_target }}"
    targets: "{{ toolchain_own_targets }}"
    cache_dir: "{{ toolchain_cache_dir }}"
    debian_mirror: "{{ toolchain_debian_mirror }}"
