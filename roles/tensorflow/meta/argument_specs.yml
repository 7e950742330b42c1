---
argument_specs:
  main:
    short_description: Build TensorFlow's C++ library
    description: >-
      Builds TensorFlow's C++ library for an Arm target on the play's host, after the toolchain and all that it needs, and sets
      C(tensorflow_prefix) to the folder with the result. For C(arm64) it is taken from its makers' wheel.
      For C(armhf) it is built from source, with the kernels that C(crossfleet_options) asks for.
    options:
      tensorflow_target:
        description: >-
          What to build for: a preset, or one of C(crossfleet_targets). By default, C(crossfleet_target), or else C(arm64).
        type: str
