---
__armnn_recipe:
  source:
    version: "20.08"
    license: MIT
    license_files: [LICENSE, third-party/*/LICENSE*]
    origins:
      - debian_source: armnn
        suite: bookworm
        sha256: e834f4ed5ed138ea6c66ea37ec11208af9803271656be16abd426f74287d1189
      - debian_source: armnn
        suite: bullseye
        sha256: e834f4ed5ed138ea6c66ea37ec11208af9803271656be16abd426f74287d1189
  needs: [compute_library, boost, protobuf, tensorflow_protos]
  disk_mb: 1000
  steps:
    - script: prepare.sh
    - cmake:
        options:
          ARMCOMPUTENEON: "ON"
          ARMNNREF: "ON"
          BUILD_TF_PARSER: "ON"
          BUILD_SAMPLE_APP: "ON"
          USE_CCACHE: "OFF"
          ARMCOMPUTE_ROOT: $DEPS/compute_library
          ARMCOMPUTE_LIBRARIES: $DEPS/compute_library/lib/libarm_compute.so;$DEPS/compute_library/lib/libarm_compute_core.so
          HALF_INCLUDE: $DEPS/compute_library/include
          BOOST_ROOT: $DEPS/boost
          Boost_NO_BOOST_CMAKE: "ON"
          PROTOBUF_ROOT: $DEPS/protobuf
          TF_GENERATED_SOURCES: $DEPS/tensorflow_protos
          CXXOPTS_INCLUDE: $SOURCE/third-party
          GHC_INCLUDE: $SOURCE/third-party
          # Debian's cross compiler would find the builder's valgrind headers.
          VALGRIND_FOUND: "OFF"
          CMAKE_INSTALL_RPATH: $$ORIGIN;$$ORIGIN/armnn/lib
        install: false
        batches:
          armnn: 40
          armnnUtils: 24
          armnnTfParser: 16
          pipeCommon: 16
          armnnAclCommon: 8
          armnnBackendsCommon: 16
          armnnNeonBackend: 16
          armnnNeonBackendWorkloads: 64
          armnnRefBackend: 16
          armnnRefBackendWorkloads: 64
          armnnBasePipeServer: 8
          timelineDecoder: 8
          gatordMockService: 8
          armnnAclCommonUnitTests: 8
          UnitTests: 64
          armnnBackendsCommonUnitTests: 48
          armnnNeonBackendUnitTests: 12
          armnnRefBackendUnitTests: 8
        alone:
          # Arm_CpuRef_backend.so takes all of the reference backend's objects but this one.
          - RefRegistryInitializer.cpp
          # Broadcast.hpp has no include guard.
          - Broadcast.cpp
          - PreluImpl.cpp
        # In the files that protoc writes.
        shared: [scc_info_*, descriptor_table_*, protodesc_cold]
        renamed: [schemas, file_default_instances]
    - script: install.sh
