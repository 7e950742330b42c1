---
description: TensorFlow's C++ libraries
libraries: [runtime, tensorflow_example]
folder: tensorflow-dist
memory_mb: 512
needs_neon: true

files:
  - library: runtime
    copy: [runtime, for-compiling/runtime]
  - library: runtime
    copy: [licenses/*]
    to: licenses/runtime
  - library: tensorflow
    copy: [include, lib]
  - library: tensorflow_example
    copy: [bin]

compile:
  package: tensorflow
  from: [tensorflow]
  include_dirs: [include]
  library_dir: lib
  libraries: [tensorflow_cc, tensorflow_framework]
  standard: 17
  defines: [EIGEN_MAX_ALIGN_BYTES=64]

checks:
  - name: run_sample
    run: exec "$CROSSFLEET_RELEASE/bin/crossfleet-run" "$CROSSFLEET_RELEASE/bin/product"
    judge: output
    expect: The product is 19 and -3.
    uses: [bin, env.sh, lib, runtime]
