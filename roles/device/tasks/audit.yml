---
- name: Find the packages that the live releases carry
  crossfleet.arm._audit:
    step: read_board
