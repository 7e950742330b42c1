---
description: ncnn 20261020, for the CPU
libraries: [runtime, ncnn_example]
folder: ncnn-dist
memory_mb: 64

files:
  - library: runtime
    copy: [runtime, for-compiling/runtime]
  - library: runtime
    copy: [licenses/*]
    to: licenses/runtime
  - library: ncnn
    copy: [include, lib]
  - library: ncnn_example
    copy: [bin]

compile:
  package: ncnn
  from: [ncnn]
  include_dirs: [include]
  library_dir: lib
  libraries: [ncnn]
  standard: 11

models:
  runner: ncnn_runner
  format: ncnn
  converts: [onnx]
  backends: [cpu, cpu_fp16]
  fallbacks: {cpu_fp16: cpu}

checks:
  - name: run_sample
    run: exec "$CROSSFLEET_RELEASE/bin/crossfleet-run" "$CROSSFLEET_RELEASE/bin/product"
    judge: output
    expect: The product is 19 and -3.
    uses: [bin, env.sh, lib, runtime]
