---
- name: Look in the stores, and fetch the sources of what they lack
  crossfleet.arm._fetch:
  delegate_to: "{{ builder_host }}"
  register: __builder_fetched

- name: Let the builder imitate a board, where AppArmor forbids that
  ansible.builtin.include_tasks: namespaces.yml
  when: __builder_fetched.user_to_exempt is defined

- name: Build the libraries
  when: __builder_fetched.must_build
  block:
    - name: Start the compile farm
      ansible.builtin.include_tasks: farm.yml
      when: builder_workers | length > 0

    - name: Build each library, in order
      crossfleet.arm._build:
      delegate_to: "{{ builder_host }}"
  always:
    - name: Stop the compile farm
      crossfleet.arm._worker:
        name: "{{ item }}"
        state: stopped
      delegate_to: "{{ item }}"
      loop: "{{ builder_workers }}"
      ignore_unreachable: true

- name: Pack the results
  crossfleet.arm._pack:
  delegate_to: "{{ builder_host }}"
  when: not ansible_check_mode
