---
description: TensorFlow Lite 2.14, with XNNPACK
libraries: [runtime, tflite_example]
folder: tflite-dist
memory_mb: 64

files:
  - library: runtime
    copy: [runtime, for-compiling/runtime]
  - library: runtime
    copy: [licenses/*]
    to: licenses/runtime
  - library: tflite
    copy: [include, lib]
  - library: tflite_example
    copy: [bin, product.tflite]

compile:
  package: tflite
  from: [tflite]
  include_dirs: [include]
  library_dir: lib
  libraries: [tensorflow-lite]
  standard: 17

models:
  runner: tflite_runner
  backends: [cpu, xnnpack, xnnpack_fp16]
  on_request: [xnnpack_fp16]
  fallbacks: {xnnpack: cpu}

checks:
  - name: run_sample
    run: exec "$CROSSFLEET_RELEASE/bin/crossfleet-run" "$CROSSFLEET_RELEASE/bin/product" "$CROSSFLEET_RELEASE/product.tflite"
    judge: output
    expect: The product is 19 and -3.
    uses: [bin, env.sh, lib, product.tflite, runtime]
