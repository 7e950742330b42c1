---
emulated:
  hosts:
    tk1:
    pi3:
    pi4:
    pi5:
  vars:
    crossfleet_stacks: [tflite, onnxruntime, ncnn]
