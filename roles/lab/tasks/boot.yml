---
- name: Install QEMU and the lab's other tools
  ansible.builtin.apt:
    name: "{{ __lab_found.missing }}"
    install_recommends: false
    update_cache: true
    cache_valid_time: 3600
  delegate_to: localhost
  become: true
  become_method: "{{ __lab_become_method }}"
  throttle: 1
  when: __lab_found.missing is truthy

- name: Make the root file system, once for each suite
  crossfleet.arm._lab_board:
    step: make_roots
    board: "{{ __lab_board }}"
    mirror: "{{ lab_debian_mirror }}"
  delegate_to: localhost
  become: false

- name: Start the board
  crossfleet.arm._lab_board:
    step: start
    board: "{{ __lab_board }}"
  delegate_to: localhost
  become: "{{ __lab_found.restricted }}"
  become_method: "{{ __lab_become_method }}"
