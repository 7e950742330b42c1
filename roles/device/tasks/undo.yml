---
- name: Make the releases live that the last deploy replaced
  crossfleet.arm.release:
    state: undone
