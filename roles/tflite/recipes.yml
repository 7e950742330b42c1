---
tflite:
  source: tensorflow_protos
  exclude: ["*.py", "*.mlir", "*.pbtxt", tensorflow/compiler, tensorflow/python]
  needs: [abseil, eigen, farmhash, flatbuffers, fp16, gemmlowp, ooura_fft, ruy, xnnpack]
  disk_mb: 600
  steps:
    - script: prepare.sh
    - cmake:
        source: $RECIPE/wrapper
        targets: [tensorflow-lite]
        install: false
    - script: install.sh

tflite_example:
  source:
    version: 1.0.0
    license: GPL-3.0-or-later
    license_files: [LICENSE]
    path: examples/tflite_product
  needs: [tflite_sdk, tflite_schema, flatbuffers_host]
  disk_mb: 10
  steps:
    - cmake:
        options:
          CMAKE_PREFIX_PATH: $DEPS/tflite_sdk
    - script: write_model.sh

# What TensorFlow Lite's own build would download. Each is kept as source, and compiled into its library.
abseil:
  source:
    version: "20220623.1"
    license: Apache-2.0
    license_files: [LICENSE]
    origins:
      - debian_source: abseil
        suite: bookworm
        sha256: abfe2897f3a30edaa74bc34365afe3c2a3cd012091a97dc7e008f7016adcd5fe
        sha1: 60f52f4d90cebd82fc77dae1119590ef96e01ed5
  disk_mb: 40
  steps:
    - script: keep_source.sh

cpuinfo:
  source:
    version: 0.0~git20250327
    license: BSD-2-Clause
    license_files: [LICENSE]
    origins:
      - debian_source: cpuinfo
        suite: trixie
        sha256: 2a10028948f7f0663c56cc34405484391ee3d7ccdf09fe51d73897937b99d9d4
        sha1: 787db4ecc2b4404a7ba29bdfd4544e10579ea9b5
  disk_mb: 40
  steps:
    - script: keep_source.sh

eigen:
  source:
    version: 3.4.0
    license: MPL-2.0
    license_files: [COPYING.*]
    origins:
      - debian_source: eigen3
        suite: bookworm
        sha256: b4c198460eba6f28d34894e3a5710998818515104d6e74e5cc331ce31e46e626
        sha1: 3e8a1aa6ac5c7fafce69688242590fd365c1d3c5
  disk_mb: 40
  steps:
    - script: keep_source.sh

farmhash:
  source:
    version: 0~git20190513
    license: MIT
    license_files: [COPYING]
    origins:
      - debian_source: farmhash
        suite: bookworm
        sha256: e2fc97337d22a598d1b35697c20a9a9c638abccff2793e2cab12d01eec5bc496
        sha1: 3c327cbd861b13718c77df5d1950482d09018479
  disk_mb: 40
  steps:
    - script: keep_source.sh

fp16:
  source:
    version: 0.0~git20200514
    license: MIT
    license_files: [LICENSE]
    origins:
      - debian_source: fp16
        suite: trixie
        sha256: 7d7782b37b74136e0e12593a2a93ccbe7db831f4374cc408e44623d9b708b54e
        sha1: 5d3f9478229ffa7a16beee58efe0af9285e856bf
  disk_mb: 40
  steps:
    - script: keep_source.sh

fxdiv:
  source:
    version: 0.0~git20200417
    license: MIT
    license_files: [LICENSE]
    origins:
      - debian_source: fxdiv
        suite: trixie
        sha256: 7953482badaf4cb34026c3487c257b8e4ab2df061c019bd6fabbbc12ad52c44b
        sha1: 607769f3b53e0f72353858ce3c880e014e12ce7d
  disk_mb: 40
  steps:
    - script: keep_source.sh

gemmlowp:
  source:
    version: 0.0~git20211220
    license: Apache-2.0
    license_files: [LICENSE]
    origins:
      - debian_source: gemmlowp
        suite: bookworm
        sha256: b43ad962deaa41ba6727888a48ecf4dad181a70fcdd82505d9dbdcc8388a98e7
        sha1: f7b4ad36b046a404ce7f7b0df1b674d747e73430
  disk_mb: 40
  steps:
    - script: keep_source.sh

ooura_fft:
  source:
    version: "1.0"
    license: LicenseRef-Ooura
    license_files: [readme2d.txt]
    origins:
      - debian_source: oourafft
        suite: sid
        sha256: 5f4dabc2ae21e1f537425d58a49cdca1c49ea11db0d6271e2a4b27e9697548eb
        sha1: e6ac75432d6d70ddffe85454befdc524dd74bdc3
  disk_mb: 40
  steps:
    - script: keep_source.sh

pthreadpool:
  source:
    version: 0.0~git20240616
    license: BSD-2-Clause
    license_files: [LICENSE]
    origins:
      - debian_source: pthreadpool
        suite: trixie
        sha256: 4cc3cbd933b28131d2a34edc54f76af9fb41bc490af5eae1a5bd3cd07ea90708
        sha1: 30e09e720071e82a8937df13ce26e6e326e1dd4f
  disk_mb: 40
  steps:
    - script: keep_source.sh

ruy:
  source:
    version: 0.0.0~git20230215
    license: Apache-2.0
    license_files: [LICENSE]
    origins:
      - debian_source: ruy
        suite: trixie
        sha256: 717877afeb179f922724bafb2d26336723589a197825380900d4d706cba9f23c
        sha1: 32b342e8c5ce90fa9fef49848fc3d7f6e3ed1606
  disk_mb: 40
  steps:
    - script: keep_source.sh
