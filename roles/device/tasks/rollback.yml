---
- name: Make the earlier releases live
  crossfleet.arm.release:
    state: rolled_back
  become: true
  become_method: "{{ __device_become_method }}"
