---
- name: Find what is wanted, and whether the builder is ready for it
  crossfleet.arm._wanted:
    job: "{{ __builder_arguments }}"
  delegate_to: "{{ builder_host }}"
  register: __builder_wanted

- name: Prepare the builder
  ansible.builtin.include_tasks: prepare.yml
  when: not __builder_wanted.is_ready

- name: Plan the builds
  crossfleet.arm._plan:
    job: "{{ __builder_arguments }}"
  delegate_to: "{{ builder_host }}"
  register: __builder_plan
