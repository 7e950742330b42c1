#!/usr/bin/env bash
# The headers get the names by which TensorFlow includes them.
set -euo pipefail
include=$PREFIX/include
install -D -m 644 -t "$PREFIX/lib" "$BUILD/libtensorflow_base.a" "$DEPS/tensorflow_protobuf/lib/libprotobuf.a"
cp -a "$DEPS/tensorflow_headers/." "$include"
cp -a "$DEPS/tensorflow_protobuf/include/." "$DEPS"/tensorflow_nsync/public/*.h "$DEPS/farmhash/src/farmhash.h" "$include"

take_headers() (
    cd "$1"
    find "$2" \( -name '*.h' -o -name '*.inc' \) -exec cp --parents -t "$include" {} +
)
take_headers . tensorflow
take_headers "$DEPS/abseil" absl
take_headers "$DEPS/tensorflow_double_conversion" double-conversion
