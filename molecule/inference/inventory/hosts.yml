---
emulated:
  hosts:
    tk1:
    pi3:
    pi4:
    pi5:
      crossfleet_stacks: [tflite, onnxruntime]
  vars:
    crossfleet_stacks: [tflite]
