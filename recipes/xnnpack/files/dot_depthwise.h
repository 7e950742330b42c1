// Depthwise int8 convolutions with dot-product instructions, which XNNPACK uses only for other convolutions.
// prepare.sh has XNNPACK call prefer_dot_products. The kernels are in dot_depthwise.c.
//
// The sums are exact and are rounded in the same way, so the results are those of XNNPACK's own kernels.
#pragma once

#include <string.h>

#include "xnnpack/config-types.h"
#include "xnnpack/dwconv.h"
#include "xnnpack/hardware-config.h"

#if XNN_ARCH_ARM64

// XNNPACK packs the weights in blocks of 16 channels: the biases, then 16 weights for each tap, then the scales.
// One dot product takes 4 taps.
enum { BLOCK_CHANNELS = 16, DOT_TAPS = 4 };

typedef void DepthwiseKernel(size_t channels, size_t pixels, const int8_t** table, const void* weights, int8_t* output,
                             intptr_t table_stride, size_t output_gap, size_t input_offset, const int8_t* padding,
                             const union xnn_qs8_qc8w_conv_minmax_params* params);
DepthwiseKernel crossfleet_dot_depthwise_9, crossfleet_dot_depthwise_25;

// Within each 4 taps, put a channel's weights side by side. The last tap, which is left over, stays as it is.
static inline void interleave_taps(int8_t* weights, size_t channels, size_t taps)
{
    for (size_t first = 0; first < channels; first += BLOCK_CHANNELS) {
        weights += BLOCK_CHANNELS * sizeof(int32_t);
        for (size_t group = 0; group < taps / DOT_TAPS; ++group) {
            int8_t before[DOT_TAPS][BLOCK_CHANNELS];
            memcpy(before, weights, sizeof before);
            for (size_t index = 0; index < sizeof before; ++index) {
                *weights++ = before[index % DOT_TAPS][index / DOT_TAPS];
            }
        }
        weights += BLOCK_CHANNELS + BLOCK_CHANNELS * sizeof(float);
    }
}

// If one of our kernels can stand in for the chosen one, choose it, and rearrange the packed weights for it.
static inline void prefer_dot_products(struct xnn_dwconv_config* chosen, void* weights, size_t channels)
{
    DepthwiseKernel* const theirs = (DepthwiseKernel*) chosen->minmax.unipass;
    const bool has_9 = theirs == xnn_qs8_qc8w_dwconv_minmax_fp32_ukernel_9p16c__neonv8_mla8_ld64;
    const bool has_25 = theirs == xnn_qs8_qc8w_dwconv_minmax_fp32_ukernel_25p16c__neonv8_mla8_ld64;
    if ((has_9 || has_25) && xnn_init_hardware_config()->use_arm_neon_dot) {
        interleave_taps(weights, channels, chosen->primary_tile);
        chosen->minmax.unipass = (xnn_dwconv_unipass_ukernel_fn) (has_9 ? crossfleet_dot_depthwise_9 : crossfleet_dot_depthwise_25);
    }
}

#else

static inline void prefer_dot_products(struct xnn_dwconv_config* chosen, void* weights, size_t channels) {}

#endif
