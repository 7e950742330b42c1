---
- name: Read the user's public key
  crossfleet.arm._bootstrap:
    step: read_user_key
    file: "{{ bootstrap_key }}"
  register: __bootstrap_user

- name: Record the board's host key
  crossfleet.arm._bootstrap:
    step: record_host_key
    fingerprint: "{{ bootstrap_fingerprint }}"
  register: __bootstrap_host

# Under --check a new host key is not recorded, and so nobody can log in.
- name: Prepare the board
  ansible.builtin.include_tasks: prepare.yml
  when: not (ansible_check_mode and __bootstrap_host is changed)
