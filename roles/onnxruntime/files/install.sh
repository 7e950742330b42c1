#!/usr/bin/env bash
set -euo pipefail
install -D onnxruntime/capi/libonnxruntime.so.1.* "$PREFIX/lib/libonnxruntime.so.1"
ln -s libonnxruntime.so.1 "$PREFIX/lib/libonnxruntime.so"
cp -r "$DEPS/onnxruntime_headers/include" "$PREFIX"
