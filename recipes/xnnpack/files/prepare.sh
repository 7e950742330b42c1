#!/usr/bin/env bash
# Make XNNPACK's convolutions take fewer instructions.
set -euo pipefail

graph=src/subgraph.c
convolution=src/operators/convolution-nhwc.c

# These edits rely on the insides of the pinned version. Another that the user has chosen is right without them.
if ! sha256sum --check --status <<END; then
7d4133fb70c242a3bd0efc0d0ad61103094f17d8e56f9e1ca20f711837043229  $graph
48c371b55b27b9b6b36b8363d9c48ee1384c0250c44b09239a016fc22050d315  $convolution
END
    echo "This is not the pinned XNNPACK, so it is built unchanged."
    exit 0
fi

# XNNPACK folds a PAD into the next convolution if it pads with the zero point. It compares a signed byte with an unsigned
# one there, and so misses every negative zero point, such as the -128 that follows a ReLU.
sed -i 's/padding_value == (uint32_t) (uint8_t) /(uint8_t) padding_value == (uint8_t) /' "$graph"

cp "$RECIPE"/{last_tile.h,dot_depthwise.h,dot_depthwise.c} src/operators/
sed -i -f - "$convolution" <<'END'
/^#include "pthreadpool.h"/a #include "dot_depthwise.h"\n#include "last_tile.h"
/^static enum xnn_status reshape_i\?gemm(/,/^}/ s/^  return xnn_status_success;/  fit_last_tile(convolution_op);\n&/
/^  uint32_t cache_seed = primary_tile /i\
  struct xnn_dwconv_config chosen = *dwconv_ukernel;\
  prefer_dot_products(&chosen, weights_ptr, groups);\
  dwconv_ukernel = &chosen;
END
