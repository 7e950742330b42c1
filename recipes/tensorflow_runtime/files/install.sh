#!/usr/bin/env bash
set -euo pipefail
include=$PREFIX/include
mkdir "$PREFIX/lib"
cp -a "$BUILD"/libtensorflow_framework.so* "$BUILD"/lib{client,operations}.a "$PREFIX/lib"
"$TRIPLET-strip" --strip-unneeded "$PREFIX/lib/libtensorflow_framework.so.2"

cp -a "$DEPS/tensorflow_base/include" "$include"
find tensorflow/{cc/{client,framework,ops},core/{common_runtime,config,example,framework,graph,lib,platform,profiler/lib,public,util},tsl} \
    -name '*.h' -exec cp --parents -t "$include" {} +
cp "$BUILD"/tensorflow/cc/ops/*{ops,op}.h "$include/tensorflow/cc/ops"
sed -i '/user_ops/d' "$include/tensorflow/cc/ops/standard_ops.h" # upstream's example of an operation
