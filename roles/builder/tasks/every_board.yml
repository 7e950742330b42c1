---
- name: Fail if nothing could be made for a board
  crossfleet.arm._build:
    step: require_every_board
    job: "{{ __builder_job }}"
  delegate_to: localhost
