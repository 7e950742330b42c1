---
- name: Prepare
  ansible.builtin.import_tasks: prepare.yml

- name: Build, and stop the compile farm however that ends
  block:
    - name: Do what needs root or other hosts
      ansible.builtin.include_tasks: look_ahead.yml
      when: (__builder_found.needs_exemption or builder_workers | length > 0) and not ansible_check_mode

    - name: Build and pack the distributions
      crossfleet.arm.distribution:
        boards: "{{ builder_boards }}"
        output_dir: "{{ builder_output_dir }}"
      delegate_to: "{{ builder_host }}"
      when: __builder_job.goal == 'distributions'
      vars:
        __builder_is_the_caller: true

    - name: Build the library or the SDKs
      crossfleet.arm._build:
        step: "{{ __builder_job.goal }}"
        job: "{{ __builder_job }}"
      delegate_to: "{{ builder_host }}"
      register: __builder_built
      when: __builder_job.goal != 'distributions'
  always:
    - name: Stop the compile farm
      crossfleet.arm._build:
        step: stop_worker
        name: "{{ item }}"
      delegate_to: "{{ item }}"
      loop: "{{ builder_workers }}"
      ignore_unreachable: true
