#!/usr/bin/env bash
set -euo pipefail
mkdir "$PREFIX"/{include,lib}
"$TRIPLET-strip" -o "$PREFIX/lib/libtensorflow-lite.so" "$BUILD/lite/libtensorflow-lite.so"
find tensorflow/lite tensorflow/core/public/version.h \
    -regex 'tensorflow/lite/\(delegates/[^/]*\|examples\|java\|objc\|python\|swift\|testing\|toco\|tools\)' -type d -prune \
    -o -name '*.h' -exec cp --parents -t "$PREFIX/include" {} +
cp --parents tensorflow/lite/delegates/xnnpack/xnnpack_delegate.h "$PREFIX/include"
cp -a "$DEPS/flatbuffers/include/flatbuffers" "$PREFIX/include"
