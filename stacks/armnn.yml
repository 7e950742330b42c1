---
description: Arm NN 23.08 with the TF Lite parser, the serializer and the NEON and reference backends
libraries: [runtime, compute_library, flatbuffers_host, flatbuffers, tflite_schema, armnn]
folder: armnn-dist
memory_mb: 256
needs_neon: true

files:
  - library: runtime
    copy: [runtime, for-compiling/runtime]
  - library: runtime
    copy: [licenses/*]
    to: licenses/runtime
  - library: compute_library
    copy: [lib, examples]
    to: armnn
  - library: armnn
    copy: [lib, include]
    to: armnn
  - library: armnn
    copy: [src, UnitTests, SimpleSample, SimpleSample.cpp, neon_check]

compile:
  package: armnn
  from: [compute_library, armnn]
  include_dirs: [armnn/include]
  library_dir: armnn/lib
  libraries: [armnn, armnnTfLiteParser, armnnSerializer]
  standard: 14

models: {runner: armnn_runner, backends: [neon, reference], single_threaded: [reference]}

checks:
  - name: compute_library_example
    run: exec sh "$CROSSFLEET_RELEASE/armnn/examples/check_sgemm.sh"
    judge: output
    expect: The product is 19 11 -3 -1.
    uses: [armnn/examples, armnn/lib, bin, env.sh, runtime]
  - name: compile_sample
    requires: '"$CROSSFLEET_RELEASE/bin/crossfleet-c++" --usable'
    run: '"$CROSSFLEET_RELEASE/bin/crossfleet-c++" -std=c++14 "$CROSSFLEET_RELEASE/SimpleSample.cpp" -o SimpleSample'
    uses: [armnn, bin, env.sh, runtime, SimpleSample.cpp]
  - name: run_sample
    after: [compile_sample]
    run: |
      [ -e SimpleSample ] && exec ./SimpleSample
      exec "$CROSSFLEET_RELEASE/bin/crossfleet-run" "$CROSSFLEET_RELEASE/SimpleSample"
    stdin: "345\n"
    judge: output
    expect: Your number was 345
    uses: [armnn/lib, bin, env.sh, runtime, SimpleSample]
  - name: neon_backend
    run: exec "$CROSSFLEET_RELEASE/bin/crossfleet-run" "$CROSSFLEET_RELEASE/neon_check"
    judge: output
    expect: Every layer ran on NEON, and the answer is right.
    uses: [armnn/lib, bin, env.sh, runtime, neon_check]
  - name: unit_tests
    run: exec "$CROSSFLEET_RELEASE/bin/crossfleet-run" "$CROSSFLEET_RELEASE/UnitTests" "$@"
    judge: tests
    runner: doctest
    timeout: 3600
    uses: [armnn/lib, bin, env.sh, runtime, src, UnitTests]
    expected_failures:
      armhf:
        NeonEndToEnd/NeonBatchMatMulEndToEndInt8Test: &int8 The Compute Library's MatMul takes 8-bit tensors only on 64-bit CPUs.
        Compute_ArmComputeNeon/BatchMatMul2DSimpleInt8: *int8
        Compute_ArmComputeNeon/BatchMatMul2DTinyInt8: *int8
        Compute_ArmComputeNeon/BatchMatMul2DTranspSimpleInt8: *int8
        Compute_ArmComputeNeon/BatchMatMul3DBatchInt8: *int8
        Compute_ArmComputeNeon/BatchMatMul3DSimpleInt8: *int8
        Compute_ArmComputeNeon/BatchMatMulNCHWSimpleInt8: *int8
