---
argument_specs:
  main:
    short_description: Build ONNX Runtime
    description: >-
      Builds ONNX Runtime for an Arm target on the play's host, after the toolchain and all that it needs, and sets C(onnxruntime_prefix) to the
      folder with the result. For C(arm64) it is version 1.32, from its makers' wheel.
      For C(armhf) it is version 1.21, built from source. It needs NEON, so C(armv6) is refused.
    options:
      onnxruntime_target:
        description: >-
          What to build for: a preset, or one of C(crossfleet_targets). By default, C(crossfleet_target), or else C(arm64).
        type: str
