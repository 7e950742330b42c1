---
ncnn:
  source:
    version: 1.0.20261020
    license: BSD-3-Clause AND BSD-2-Clause AND Zlib
    license_files: [LICENSE.txt]
    origins:
      - sdist: ncnn==1.0.20261020
        sha256: ad8cdd63e9755cfa8e23b9b6d9ce46156077d80298a89e7c3ba325ffccfca200
  exclude: [glslang, python]
  disk_mb: 200
  steps:
    - script: prepare.sh
    - cmake:
        options:
          NCNN_SHARED_LIB: "ON"
          NCNN_BUILD_BENCHMARK: "OFF"
          # Each kernel is built for each kind of CPU, and chosen on the board.
          NCNN_RUNTIME_CPU: "ON"
          # Or a compiler with no OpenMP would give a library with no threads.
          CMAKE_REQUIRE_FIND_PACKAGE_OpenMP: "ON"
    - script: install.sh
