---
sandboxes:
  hosts:
    one:
    two:

boards:
  children:
    sandboxes:
  vars:
    crossfleet_stacks: [hello]
