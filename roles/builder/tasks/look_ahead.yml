---
- name: See whether anything must be compiled
  crossfleet.arm._build:
    step: look_ahead
    job: "{{ __builder_job }}"
  check_mode: true
  delegate_to: "{{ builder_host }}"
  register: __builder_ahead

- name: Let the builder imitate a board, where AppArmor forbids that
  ansible.builtin.include_tasks: namespaces.yml
  when: __builder_ahead.user_to_exempt is defined

- name: Start the compile farm
  ansible.builtin.include_tasks: farm.yml
  when: __builder_ahead.must_build and builder_workers | length > 0
