---
sandboxes:
  hosts:
    one:
    two:
    three:

boards:
  children:
    sandboxes:
  vars:
    crossfleet_stacks: [hello]
    crossfleet_canaries: [two]
