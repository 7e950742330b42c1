---
- name: Stop the board
  crossfleet.arm._lab_board:
    step: stop
    board: "{{ __lab_board }}"
  delegate_to: localhost
  become: false
