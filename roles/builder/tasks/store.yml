---
- name: Measure the store, and prune it if a limit is set
  crossfleet.arm._store:
    cache_dir: "{{ builder_cache_dir }}"
    max_days: "{{ builder_store_max_days }}"
    max_size: "{{ builder_store_max_size }}"
  delegate_to: "{{ builder_host }}"
  register: __builder_store

- name: List the store
  ansible.builtin.debug:
    msg: "{{ __builder_store.table }}"
