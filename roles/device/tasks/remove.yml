---
- name: Remove the units, releases and settings
  crossfleet.arm.release:
    name: "{{ crossfleet_remove }}"
    state: absent
  become: true
  become_method: "{{ __device_become_method }}"
