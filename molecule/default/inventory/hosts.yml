---
emulated:
  hosts:
    pi3:
    pi4:
    tk1:
  vars:
    crossfleet_stacks: [hello]
