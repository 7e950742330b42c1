---
- name: Read the journal
  crossfleet.arm._inspect:
    step: logs
