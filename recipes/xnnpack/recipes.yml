---
# One static library, with cpuinfo and the thread pool in it.
# prepare.sh edits only this version, so a new pin needs new checksums there.
xnnpack:
  source:
    version: 0.0~git20241108
    license: BSD-3-Clause
    license_files: [LICENSE]
    origins:
      - debian_source: xnnpack
        suite: trixie
        sha256: 90bde2caef0f880f627bab0dc805a86c4b8070cd98e3243db3046ab3f3be1a99
        sha1: 6665697033222aa58937fdcf2518c1d7a7a4e467
  exclude: [bench, test, "*avx*.c", "*sse*.c", "*wasm*.c", "*.in"]
  needs: [cpuinfo, fxdiv, pthreadpool]
  disk_mb: 200
  steps:
    - script: prepare.sh
    - cmake:
        source: $RECIPE
        targets: [XNNPACK]
