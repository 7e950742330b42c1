---
compute_library:
  source:
    version: "24.11"
    license: MIT AND Apache-2.0
    license_files: [LICENSE, LICENSES/*]
    origins:
      - debian_source: arm-compute-library
        suite: trixie
        sha256: cebdf5dfe8b35007a84e3dfb6794ffe07064d9297bffeb5df0765437bf69c556
        sha1: db47fab9910e31d8b5e741077b8461c46d5141d8
  options:
    arch: {choices: {armhf: [armv7a], arm64: [arm64-v8a, arm64-v8.2-a]}}
    neon: {default: true}
    opencl: {default: false}
    debug: {default: false}
    asserts: {default: false}
    examples: {default: false}
  needs_one_of: [neon, opencl]
  disk_mb: 500
  steps:
    - script: prepare.sh
    - scons:
        script: scons.sh
        batches:
          - {size: 32, folders: [src/]}
        # Its header has no guard, and other headers include it.
        alone: [premultiply.cpp]
    - script: install.sh

# Debian's binary packages. `needs` is the oldest C library, and C++ library by its GCC, that they link with.
compute_library_classic:
  source:
    version: "20.08"
    license: MIT
    purl: pkg:deb/debian/arm-compute-library
    license_files: [usr/share/doc/libarm-compute20/copyright]
    origins:
      - suite: bookworm
        architecture: armhf
        needs: {glibc: "2.34", gcc: "12"}
        debian_packages:
          libarm-compute20: 39b6999c2d6c009ae58494723664cd410758df883103ed9e95349119dfdef31f
          libarm-compute-dev: d5c85fe67f6d4f8e341e8262746cdf2d92143cd2141de5965c191cc1c511de4f
        sha1:
          libarm-compute20: 6e4a4801d297f42e06f0d74a5da628d74b1d0ab4
          libarm-compute-dev: 52aaf83e58377c0829e8e02e990611935035cc51
      - suite: bullseye
        architecture: armhf
        needs: {glibc: "2.29", gcc: "9"}
        debian_packages:
          libarm-compute20: 8e2550985a0176658f6f6c259c1c67c3606548665cb432c750de4f4e12b82a05
          libarm-compute-dev: a60910f2a115317e1e24ad8180b44f0daa3f98090651af0dbd2674786db78e1b
        sha1:
          libarm-compute20: dc9890b2762d9201e7b5fcde2df887a24d74cba5
          libarm-compute-dev: 4e87c15524b10938e3dc02a969b4704fa761af2f
      - suite: bookworm
        architecture: arm64
        needs: {glibc: "2.34", gcc: "12"}
        debian_packages:
          libarm-compute20: 42465aa95d56c19c62770fcdd145c0c1aee0224281bdc887aa691efd1166e0e8
          libarm-compute-dev: eda3527c9de7fde02dd3b42f9a9018aed4b6b5ba8bdbf64780c602355f156701
        sha1:
          libarm-compute20: 5d032a6f8eaf516c3618aff2283635ca1d1c09f8
          libarm-compute-dev: dd7924d3401c90246e34994049fdf6e3d7cc92d7
      - suite: bullseye
        architecture: arm64
        needs: {glibc: "2.29", gcc: "9"}
        debian_packages:
          libarm-compute20: 73e2c93c3fe11812670b5317c85d1de83b3ecd58217932feb37853f201af79c1
          libarm-compute-dev: ea8226532ee7d791905a7bcb9c7e867c8ca886fd7f8cddf1eefec4cd80822f2e
        sha1:
          libarm-compute20: 99173ce834d00be3f5e0919f69835ae8a4599f2b
          libarm-compute-dev: b27ce7f7f5801dccde1dc3369e4719d078dd9ad8
  from_source: compute_library
  disk_mb: 100
  steps:
    - script: take_debians.sh
