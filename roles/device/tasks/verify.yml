---
- name: Run the checks of the live releases again
  crossfleet.arm.release:
    state: verified
