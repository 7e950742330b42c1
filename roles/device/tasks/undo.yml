---
- name: Make the releases live that the last deploy replaced
  crossfleet.arm.release:
    state: undone
  become: true
  become_method: "{{ __device_become_method }}"
