---
# The ONNX format and its operators' definitions, as a static library for `onnxruntime_source`.
onnxruntime_onnx:
  source:
    version: 1.17.0
    license: Apache-2.0
    license_files: [LICENSE]
    cpe: linuxfoundation:onnx
    origins:
      - debian_source: onnx
        suite: trixie
        sha256: 8d5e983c36037003615e5a02d36b18fc286541bf52de1a78f6cf9f32005a820e
        sha1: 88ce928e394c0ac7b908e0a210cc5a4c483b7a07
  exclude: [backend, docs, test, "*.py"]
  needs: [onnxruntime_protobuf, tensorflow_protoc]
  disk_mb: 300
  steps:
    - run: '"$DEPS/tensorflow_protoc/bin/protoc" --cpp_out=. onnx/onnx-{ml,operators-ml,data}.proto'
    - cmake:
        source: $RECIPE

onnxruntime_protobuf:
  source: tensorflow_protobuf
  files: null
  disk_mb: 150
  steps:
    - cmake:
        options:
          CMAKE_CXX_FLAGS_RELEASE: -O2 -DNDEBUG -ffunction-sections -fdata-sections
          CMAKE_POSITION_INDEPENDENT_CODE: "ON"
          protobuf_BUILD_PROTOC_BINARIES: "OFF"
          protobuf_BUILD_TESTS: "OFF"
          protobuf_WITH_ZLIB: "OFF"
        targets: [libprotobuf-lite]
        install: false
    - run: |
        install -D -m 644 -t "$PREFIX/lib" "$BUILD/libprotobuf-lite.a"
        mkdir "$PREFIX/include" && cd src
        find google \( -name '*.h' -o -name '*.inc' \) -not -path '*/compiler/*' -exec cp --parents -t "$PREFIX/include" {} +
