---
- name: Prepare
  ansible.builtin.import_tasks: prepare.yml

- name: Fetch every source
  crossfleet.arm._build:
    step: gather_sources
    job: "{{ __builder_job }}"
  delegate_to: "{{ builder_host }}"
  register: __builder_sources

- name: Copy the sources to the output folder
  ansible.builtin.fetch:
    src: "{{ item }}"
    dest: "{{ __builder_sources.folder }}/"
    flat: true
  delegate_to: "{{ builder_host }}"
  loop: "{{ __builder_sources.files }}"
