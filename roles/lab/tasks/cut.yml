---
- name: Cut the board's power
  crossfleet.arm._lab_board:
    step: cut_power
    board: "{{ __lab_board }}"
  delegate_to: localhost
  become: false
