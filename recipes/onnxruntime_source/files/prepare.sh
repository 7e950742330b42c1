#!/usr/bin/env bash
# Fit ONNX Runtime, and a copy of Eigen, to each other and to 32-bit Arm.
set -euo pipefail

# edit FILE COMMAND: run a sed command, which must change the file.
edit() {
    sed -i.before -e "$2" "$1"
    if cmp -s "$1.before" "$1"; then
        echo "error: $1 is not that of ONNX Runtime 1.21 or Eigen 3.4.0, since this edit does not apply: $2" >&2
        exit 1
    fi
    rm "$1.before"
}

mkdir -p "$BUILD/eigen"
cp -r "$DEPS"/eigen/{Eigen,unsupported} "$BUILD/eigen"
eigen=$BUILD/eigen/Eigen/src
cat "$RECIPE/array_min_max.hpp" >>"$eigen/plugins/ArrayCwiseBinaryOps.h"

# ARMv7's NEON can only estimate a quotient or a square root, so Floor(Div(6, 3)) would be 1. VFP gets each one right.
edit "$eigen/Core/arch/NEON/PacketMath.h" 's|^  div = vmulq\?_f32(a, inv);|  div = a / b;|'
roots='auto roots = a; for (size_t i = 0; i < sizeof a / sizeof a[0]; ++i) roots[i] = std::sqrt(a[i]); return roots;'
edit "$eigen/Core/arch/NEON/PacketMath.h" "s|^  return pselect(is_zero_or_inf, a, .*|  $roots|"

# A model's external data may start at any byte of its file, and a float that is not aligned is a bus error here.
# So such a tensor is copied, and not mapped.
edit onnxruntime/core/framework/tensorprotoutils.cc '/first, try to map into memory/{n;s/{/if (offset % 8 == 0) {/}'

# A row of 8-bit values may start at any byte too. GCC must not read four of them as if they were aligned.
mlas=onnxruntime/core/mlas/lib
any_word='typedef uint32_t __attribute__((aligned(1), may_alias)) AnyWord;'
edit "$mlas/qgemm_kernel_neon.cpp" "s/^#include \"qgemm.h\"/&\n$any_word/; s/\*reinterpret_cast<const uint32_t\*>(/*(const AnyWord*)(/"
edit "$mlas/qladd.h" 's/\*(uint32_t\*)(target) = .*/__builtin_memcpy(target, src, sizeof(uint32_t));/'

# The NEON kernel for 8-bit products adds 128 to signed inputs, but forgets the last bytes of an odd last row.
edit "$mlas/qgemm_kernel_neon.cpp" '0,/D\[kk\] = a\[kk\];/s//D[kk] = a[kk] + (AIsSigned ? 128 : 0);/'

# The planner of unity batches takes an #include for every header of that name, so other providers' would keep all files
# apart. Only the headers with which a session finds such a provider stay.
find onnxruntime/{contrib_ops,core/providers}/*/ -path '*/cpu/' -prune -o -type f \
    ! -name '*_provider_factory*.h' ! -name provider_interfaces.h ! -name provider_host_api.h ! -path '*/shared/common.h' \
    -exec rm {} +
edit onnxruntime/core/providers/shared/common.h '1i #pragma once'
