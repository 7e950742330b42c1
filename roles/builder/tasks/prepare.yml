---
- name: Find what is wanted, and whether the builder is ready for it
  crossfleet.arm._build:
    step: examine
    job: "{{ __builder_job }}"
  delegate_to: "{{ builder_host }}"
  register: __builder_found

- name: Prepare the builder
  ansible.builtin.include_tasks: toolchains.yml
  when: not __builder_found.is_ready
