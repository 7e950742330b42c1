---
all:
  vars:
    crossfleet_targets:
      debian11: {base: armhf, sysroot: {suite: bullseye}}

emulated:
  hosts:
    pi3: {crossfleet_target: debian11}
    pi4: {crossfleet_target: ""}
    pi5: {crossfleet_target: ""}
  vars:
    crossfleet_stacks: [hello]
