---
- name: Probe the board
  crossfleet.arm.board_facts:
    gather_subset: "{{ __device_subset | default('all') }}"
    fail_on_error: false
