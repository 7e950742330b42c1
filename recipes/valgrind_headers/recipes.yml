---
# Without these headers Arm NN leaves out one unit test, RuntimeMemoryLeak.
valgrind_headers:
  source:
    version: "3.19"
    license: bzip2-1.0.6
    purl: pkg:deb/debian/valgrind
    license_files: [usr/share/doc/valgrind/copyright]
    origins:
      - suite: bookworm
        architecture: armhf
        debian_packages:
          valgrind: bb2ba5916aea01f1e203164b50e4bd2caec0ff5cdf63ee2539fdcadafd5a683b
        sha1:
          valgrind: 9609f0e82ed06efe5a4c6e14d2566dbfc730bfdc
      - suite: bullseye # 3.16.1
        architecture: armhf
        debian_packages:
          valgrind: 90b5af3404685823a70bc151bd10c5e0cdaf044ad2656a53e2f654a6934ce5b6
        sha1:
          valgrind: c2d5cfe7926a615f28be3adeea3b8275aa423c7f
      - suite: bookworm
        architecture: arm64
        debian_packages:
          valgrind: a0c6bada2ffaa76cb3eae2480cb851fe31b25703f5879e31a44902ea707fc020
        sha1:
          valgrind: e074b1f2b1d3d5fab748f5c1d66f1f1a7f0f5194
      - suite: bullseye # 3.16.1
        architecture: arm64
        debian_packages:
          valgrind: f416090433262ba6164ab59c9ad5e1bd83730785e05634db214a69d8cefdebd9
        sha1:
          valgrind: 5f82c88af4be75ff12224a8927d7ffea68a7ad92
  disk_mb: 100
  steps:
    - script: install.sh
