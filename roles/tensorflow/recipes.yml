---
# From 2.20 on, the wheel does not export ClientSession.
tensorflow:
  source:
    version: 2.18.1
    license: Apache-2.0
    license_files: [LICENSE, tensorflow/THIRD_PARTY_NOTICES.txt]
    origins:
      - wheel: tensorflow==2.18.1
        platform: cp311-manylinux2014_aarch64
        architecture: arm64
        sha256: 8a6485edd2148f70d011dbd1d8dc2c775e91774a5a159466e83d0d1f21580944
  fallback: tensorflow_kernels
  otherwise: >-
    TensorFlow publishes no 32-bit libraries. Keep crossfleet_sources.tensorflow to arm64 with its only_for, and they
    are built from the source of tensorflow_protos.
  exclude: ["*.py", "*.pyi", tensorflow/python/*, tensorflow/compiler/*]
  disk_mb: 2500
  steps:
    - script: install.sh

tensorflow_example:
  source:
    version: 1.0.0
    license: GPL-3.0-or-later
    license_files: [LICENSE]
    path: examples/tensorflow_product
  needs: [tensorflow_sdk]
  disk_mb: 10
  steps:
    - cmake:
        options:
          CMAKE_PREFIX_PATH: $DEPS/tensorflow_sdk
