---
emulated:
  hosts:
    pi3:
    pi4: {crossfleet_stacks: [tflite]}
    tk1:
    pi5:
  vars:
    crossfleet_stacks: [tflite, tensorflow]
