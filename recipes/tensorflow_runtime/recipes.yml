---
# TensorFlow's runtime for phones, with the C++ client and the op wrappers, and with no kernel.
tensorflow_runtime:
  source: tensorflow_protos
  exclude:
    - "*.py"
    - "*.mlir"
    - "*_test.cc"
    - tensorflow/compiler/[!j]*
    - tensorflow/core/ops/compat
    - tensorflow/dtensor
    - tensorflow/lite
    - tensorflow/python
  needs: [tensorflow_base]
  builder_packages: [qemu-user]
  disk_mb: 1000
  steps:
    - script: prepare.sh
    - cmake:
        source: $RECIPE
        install: false
    - script: install.sh
