---
description: ONNX Runtime, with the C and C++ API of 1.21
libraries: [runtime, onnxruntime_example]
folder: onnxruntime-dist
memory_mb: 128
needs_neon: true

files:
  - library: runtime
    copy: [runtime, for-compiling/runtime]
  - library: runtime
    copy: [licenses/*]
    to: licenses/runtime
  - library: onnxruntime
    copy: [include, lib]
  - library: onnxruntime_example
    copy: [bin]

compile:
  package: onnxruntime
  from: [onnxruntime]
  include_dirs: [include]
  library_dir: lib
  libraries: [onnxruntime]
  standard: 17

models: {runner: onnxruntime_runner, format: onnx, backends: [cpu]}

checks:
  - name: run_sample
    run: exec "$CROSSFLEET_RELEASE/bin/crossfleet-run" "$CROSSFLEET_RELEASE/bin/product"
    judge: output
    expect: The product is 19 and -3.
    uses: [bin, env.sh, lib, runtime]
