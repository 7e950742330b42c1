---
- name: Admit, upload, check and activate, under the board's lock
  crossfleet.arm.release:
    state: present
    use_facts: true
  become: true
  become_method: "{{ __device_become_method }}"
