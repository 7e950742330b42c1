---
- name: Plan
  ansible.builtin.import_tasks: plan.yml

- name: Build what does not exist yet
  ansible.builtin.include_tasks: build.yml
  when: __builder_plan.distributions | length > 0

- name: Put the libraries in the shared store
  crossfleet.arm._share:
    entries: "{{ __builder_plan.all_libraries | map(attribute='entry') }}"
    just_built: "{{ __builder_supply.missing | default([]) | map(attribute='entry') }}"
    cache_dir: "{{ builder_cache_dir }}"
    shared_store: "{{ builder_shared_store }}"
  delegate_to: "{{ builder_host }}"
  when: builder_shared_store_writable | bool and not ansible_check_mode
