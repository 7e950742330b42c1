#!/usr/bin/env bash
set -euo pipefail
cp -a "$DEPS/tensorflow_runtime/include" "$PREFIX"
mkdir "$PREFIX/lib"
cp -a "$DEPS"/tensorflow_runtime/lib/libtensorflow_framework.so* "$PREFIX/lib"

# The runtime's own copies of the headers are the ones that it was built with.
cp -a "$DEPS/tensorflow_runtime/include/tensorflow/." tensorflow
# This file ignores the portable build's choice of types, and would take minutes for them.
sed -i '/^REGISTER_BATCH_MATMUL_TOUT_CPU(/{/(float, float, float)/!d}' tensorflow/core/kernels/matmul_op_real.cc

read -ra operations <<<"$OPTION_USUAL $OPTION_OPERATIONS $OPTION_GRAPH"
python3 -B "$RECIPE/link_kernels.py" "$PREFIX/lib/libtensorflow_cc.so.2" "${operations[@]}"
ln -s libtensorflow_cc.so.2 "$PREFIX/lib/libtensorflow_cc.so"
