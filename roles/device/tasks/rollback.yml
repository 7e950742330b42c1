---
- name: Make the earlier releases live
  crossfleet.arm.release:
    state: rolled_back
