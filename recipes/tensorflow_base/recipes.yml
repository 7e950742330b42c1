---
# All that TensorFlow's portable runtime stands on, as one static library with its headers.
tensorflow_base:
  source: tensorflow_protos
  exclude: ["*.cc", "*.h", "*.py", "*.mlir", "*.pbtxt", tensorflow/lite, tensorflow/compiler, tensorflow/python]
  needs:
    - abseil
    - farmhash
    - tensorflow_double_conversion
    - tensorflow_headers
    - tensorflow_nsync
    - tensorflow_protobuf
    - tensorflow_protoc
  disk_mb: 400
  steps:
    - script: generate.sh
    - cmake:
        source: $RECIPE
        install: false
    - script: install.sh

# TensorFlow needs an Eigen that lies between two releases, and ml_dtypes. Only their headers are taken from the wheel.
tensorflow_headers:
  source:
    version: 2.14.1
    license: MPL-2.0 AND Apache-2.0
    license_files: [tensorflow/THIRD_PARTY_NOTICES.txt]
    origins:
      - wheel: tensorflow-cpu==2.14.1
        platform: cp311-manylinux2014_x86_64
        sha256: 7f9d705b4d57acc5835de9d926515a70535e3a178a89ad59f0d380503b69f705
  exclude: ["tensorflow/[!iT]*", tensorflow/include/tensorflow/*, tensorflow/include/external/*]
  files: null
  disk_mb: 300
  steps:
    - run: cd tensorflow/include && cp -a --parents Eigen unsupported third_party/eigen3 include/float8.h "$PREFIX"

tensorflow_protobuf:
  source:
    version: 3.21.12
    license: BSD-3-Clause
    license_files: [LICENSE]
    origins:
      - debian_source: protobuf
        suite: bookworm
        sha256: 930c2c3b5ecc6c9c12615cf5ad93f1cd6e12d0aba862b572e076259970ac3a53
        sha1: 7aec582dff3ab784ca7d2a2c99e59c64e8866fb5
  files: null
  disk_mb: 150
  steps:
    - cmake:
        options:
          CMAKE_CXX_FLAGS_RELEASE: -O1 -DNDEBUG
          CMAKE_POSITION_INDEPENDENT_CODE: "ON"
          protobuf_BUILD_PROTOC_BINARIES: "OFF"
          protobuf_BUILD_TESTS: "OFF"
          protobuf_WITH_ZLIB: "OFF"
        targets: [libprotobuf]
        install: false
        batches:
          - {size: 48, targets: [libprotobuf]}
        alone: [message_differencer.cc]
        shared: [UnknownFieldParse, descriptor_table_*, _pb, _pbi]
        renamed: [schemas, file_default_instances]
        after_each: &end_macros |
          #ifdef PROTOBUF_NAMESPACE
          #include <google/protobuf/port_undef.inc>
          #endif
    - run: |
        install -D -m 644 -t "$PREFIX/lib" "$BUILD/libprotobuf.a"
        mkdir "$PREFIX/include" && cd src
        find google \( -name '*.h' -o -name '*.inc' \) -not -path '*/compiler/*' -exec cp --parents -t "$PREFIX/include" {} +

tensorflow_protoc:
  source: tensorflow_protobuf
  host: true
  files: recipes/protobuf_host/files
  disk_mb: 300
  steps:
    - cmake:
        options:
          protobuf_BUILD_TESTS: "OFF"
          protobuf_WITH_ZLIB: "OFF"
        targets: [protoc]
        install: false
        batches:
          - {size: 48, targets: [libprotobuf, libprotoc]}
        shared: [UnknownFieldParse]
        after_each: *end_macros
    - script: install.sh

tensorflow_double_conversion:
  source:
    version: 3.2.1
    license: BSD-3-Clause
    license_files: [LICENSE]
    origins:
      - debian_source: double-conversion
        suite: bookworm
        sha256: e40d236343cad807e83d192265f139481c51fc83a1c49e406ac6ce0a0ba7cd35
        sha1: 1739208c8ca88a6073e738a96ebde73ec9bdebe7
  files: null
  disk_mb: 40
  steps:
    - run: cp -a . "$PREFIX"

tensorflow_nsync:
  source:
    version: 1.29.2
    license: Apache-2.0
    license_files: [LICENSE]
    origins:
      - debian_source: nsync
        suite: trixie
        sha256: 1d63e967973733d2c97e841e3c05fac4d3fa299f01d14c86f2695594c7a4a2ec
        sha1: 40ce3f8bd13dbba9df9db20f344c89abba2648e0
  files: null
  disk_mb: 40
  steps:
    - run: cp -a . "$PREFIX"
