---
onnxruntime:
  source:
    version: 1.32.0
    license: MIT
    license_files: [onnxruntime/LICENSE, onnxruntime/ThirdPartyNotices.txt]
    origins:
      - wheel: onnxruntime==1.32.0
        platform: cp311-manylinux_2_28_aarch64
        architecture: arm64
        sha256: 2303372a85299b6757b0e11e1cbf13e410ddf7e10c37f4b37e99d1c90e7daf7c
  fallback: onnxruntime_source
  otherwise: >-
    ONNX Runtime publishes no 32-bit libraries. Keep crossfleet_sources.onnxruntime to arm64 with its only_for, and they
    are built from the source of onnxruntime_headers.
  needs: [onnxruntime_headers]
  disk_mb: 100
  steps:
    - script: install.sh

# The wheel has none. The C API is versioned, so older headers work with a newer library.
# This is also the source of `onnxruntime_source`.
onnxruntime_headers:
  source:
    version: 1.21.0
    license: MIT
    license_files: [LICENSE]
    origins:
      - debian_source: onnxruntime
        suite: trixie
        sha256: 32df1f82bd6b07b18372c0f387133214905cbde7a586b3ad83f0ed0075f80273
        sha1: 1affe31666bf7e6ed3ca235b19dae8170ecc9cd8
  exclude: [csharp, docs, java, js, orttraining, test, winml, "*.cc", "*.cu"]
  disk_mb: 100
  steps:
    - script: headers.sh

onnxruntime_example:
  source:
    version: 1.0.0
    license: GPL-3.0-or-later
    license_files: [LICENSE]
    path: examples/onnxruntime_product
  needs: [onnxruntime_sdk]
  disk_mb: 10
  steps:
    - cmake:
        options:
          CMAKE_PREFIX_PATH: $DEPS/onnxruntime_sdk
