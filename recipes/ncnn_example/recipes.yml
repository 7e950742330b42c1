---
# It lies apart from ncnn's recipe, whose tuning.cmake is not for it.
ncnn_example:
  source:
    version: 1.0.0
    license: GPL-3.0-or-later
    license_files: [LICENSE]
    path: examples/ncnn_product
  needs: [ncnn_sdk]
  disk_mb: 10
  steps:
    - cmake:
        options:
          CMAKE_PREFIX_PATH: $DEPS/ncnn_sdk
