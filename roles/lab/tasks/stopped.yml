---
- name: Stop the board
  crossfleet.arm._lab_board:
    board: "{{ __lab_board }}"
    state: stopped
  delegate_to: localhost
  become: false
