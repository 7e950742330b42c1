#!/usr/bin/env bash
# Correct the kernels for float values and quantized weights, and what XNNPACK is told of a reduction.
# channel_scales.hpp says why most of the kernels need it.
set -euo pipefail

# These edits are for 2.14. The kernels of another version that the user has chosen may apply the scales themselves.
if ! grep -qx '#define TF_MINOR_VERSION 14' tensorflow/core/public/version.h; then
    exit 0
fi

cd tensorflow/lite
cp "$RECIPE/channel_scales.hpp" kernels/

# edit FILE COMMAND: run a sed command, which must change the file.
edit() {
    sed -i.before -e "$2" "$1"
    if cmp -s "$1.before" "$1"; then
        echo "error: $1 is not that of TF Lite 2.14, since this edit does not apply: $2" >&2
        exit 1
    fi
    rm "$1.before"
}

for file in core/subgraph.cc kernels/{batch_matmul,conv,embedding_lookup,fully_connected}.cc; do
    edit "$file" '\|^#include "tensorflow/lite/core/c/common.h"|a #include "tensorflow/lite/kernels/channel_scales.hpp"'
done

edit kernels/fully_connected.cc 's/return EvalHybrid(/return crossfleet::fullyConnected(EvalHybrid, /'
edit kernels/embedding_lookup.cc '/scaling_factor = /d; s/\* scaling_factor;/* crossfleet::scaleOfChannel(value, idx);/'

# A convolution comes this way if all of its channels' scales are equal.
edit kernels/conv.cc 's/\*= filter->params.scale;/*= crossfleet::scaleOfChannel(filter, 0);/'

# Here `filter` may be a transposed copy, which lacks the scales.
weights='GetInput(context, node, kInputRHSTensor)'
edit kernels/batch_matmul.cc "s/\*= filter->params.scale;/*= crossfleet::sharedScale($weights);/"
edit kernels/batch_matmul.cc "/^TfLiteStatus EvalHybrid(/,/^}/ s/^  return kTfLiteOk;/  crossfleet::scaleChannels($weights, output);\n&/"

check='crossfleet::checkScales(\&context_, node, registration.builtin_code, GetTFLiteOpName(registration))'
edit core/subgraph.cc "s/^    const TfLiteStatus op_prepare_status = /    TF_LITE_ENSURE_STATUS($check);\n&/"

# On a CPU with dot-product instructions, those layers crash if they have several rows. The assembly steps a pointer
# that starts equal to its loop's end, and GCC gives both one register unless the pointer is marked as written early.
edit kernels/internal/optimized/neon_tensor_utils.cc 's/"+r"(/"+\&r"(/g'

# Our XNNPACK is newer than 2.14, and works out each shape itself. Unless it is told to keep the axes of a MEAN or a SUM,
# it drops them, and the next operators give wrong values. Every squeeze-and-excite block has such a MEAN.
keep='reducer_params->keep_dims ? XNN_FLAG_KEEP_DIMS : 0'
edit delegates/xnnpack/xnnpack_delegate.cc "/TfLiteStatus VisitMeanNode(/,/^  }/ s|/\*flags=\*/0|$keep|"
edit delegates/xnnpack/xnnpack_delegate.cc "/TfLiteStatus VisitSumNode(/,/^  }/ s/flags = 0;/flags = $keep;/"
