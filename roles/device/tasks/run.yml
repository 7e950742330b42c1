---
- name: Run the command, and show its output
  crossfleet.arm._inspect:
    step: run
