---
- name: Look for the compilers and distcc on each builder
  crossfleet.arm._toolchain:
    step: find_missing
    packages: [distcc, g++]
    target: "{{ __builder_ahead.presets }}"
  delegate_to: "{{ item }}"
  loop: "{{ [builder_host] + builder_workers }}"
  ignore_unreachable: true
  register: __builder_farm

- name: Install what the farm lacks
  ansible.builtin.apt:
    name: "{{ item.missing }}"
    install_recommends: false
    update_cache: true
    lock_timeout: 300
  become: true
  delegate_to: "{{ item.item }}"
  loop: "{{ __builder_farm.results | selectattr('missing', 'defined') | selectattr('missing') }}"
  loop_control:
    label: "{{ item.item }}"

- name: Start each worker that answers and has the same compilers
  crossfleet.arm._build:
    step: start_worker
    name: "{{ item }}"
  delegate_to: "{{ item }}"
  loop: "{{ __builder_farm.results[1:] | selectattr('missing', 'defined') | map(attribute='item') }}"
  ignore_unreachable: true

- name: Let the first builder reach each worker
  crossfleet.arm._build:
    step: join_worker
    name: "{{ item }}"
  delegate_to: "{{ builder_host }}"
  loop: "{{ builder_workers }}"
