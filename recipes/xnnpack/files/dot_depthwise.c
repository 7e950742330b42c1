// The kernels of dot_depthwise.h, for 3 x 3 and 5 x 5 filters. Only a CPU with dot-product instructions may run this file's code.
#include "dot_depthwise.h"

#if XNN_ARCH_ARM64

#include <arm_neon.h>

#define INLINE static inline __attribute__((always_inline))

enum { MOST_TAPS = 25 };

// The 16 channels of a block, 4 in each vector.
typedef struct {
    int32x4_t part[4];
} Sums;

typedef struct {
    int16x8_t zero_point;
    int8x16_t least, most;
} Range;

INLINE void add_four_taps(Sums* sums, const int8_t* const* inputs, size_t channel, const int8_t* weights)
{
    const int8x16x2_t first = vzipq_s8(vld1q_s8(inputs[0] + channel), vld1q_s8(inputs[1] + channel));
    const int8x16x2_t second = vzipq_s8(vld1q_s8(inputs[2] + channel), vld1q_s8(inputs[3] + channel));
#pragma GCC unroll 2
    for (int half = 0; half < 2; ++half) {
        const int16x8x2_t fours = vzipq_s16(vreinterpretq_s16_s8(first.val[half]), vreinterpretq_s16_s8(second.val[half]));
        int32x4_t* const part = &sums->part[2 * half];
        part[0] = vdotq_s32(part[0], vreinterpretq_s8_s16(fours.val[0]), vld1q_s8(weights + 32 * half));
        part[1] = vdotq_s32(part[1], vreinterpretq_s8_s16(fours.val[1]), vld1q_s8(weights + 32 * half + 16));
    }
}

INLINE void add_one_tap(Sums* sums, int8x16_t input, int8x16_t weights)
{
    const int16x8_t low = vmull_s8(vget_low_s8(input), vget_low_s8(weights)), high = vmull_high_s8(input, weights);
    sums->part[0] = vaddw_s16(sums->part[0], vget_low_s16(low));
    sums->part[1] = vaddw_high_s16(sums->part[1], low);
    sums->part[2] = vaddw_s16(sums->part[2], vget_low_s16(high));
    sums->part[3] = vaddw_high_s16(sums->part[3], high);
}

// Rounds to the nearest, and a tie to the even.
INLINE int32x4_t scaled(int32x4_t sums, const float* scales)
{
    return vcvtnq_s32_f32(vmulq_f32(vcvtq_f32_s32(sums), vld1q_f32(scales)));
}

INLINE int16x8_t eight_outputs(const int32x4_t* parts, const float* scales, Range range)
{
    return vqaddq_s16(vqmovn_high_s32(vqmovn_s32(scaled(parts[0], scales)), scaled(parts[1], scales + 4)), range.zero_point);
}

INLINE int8x16_t block_of_outputs(size_t taps, const int8_t* const* inputs, size_t channel, const void* block, Range range)
{
    const int32_t* const biases = block;
    const int8_t* const weights = (const int8_t*) (biases + BLOCK_CHANNELS);
    const float* const scales = (const float*) (weights + taps * BLOCK_CHANNELS);
    const size_t last = taps - 1;

    Sums sums = {{vld1q_s32(biases), vld1q_s32(biases + 4), vld1q_s32(biases + 8), vld1q_s32(biases + 12)}};
#pragma GCC unroll 6
    for (size_t tap = 0; tap < last; tap += DOT_TAPS) {
        add_four_taps(&sums, inputs + tap, channel, weights + tap * BLOCK_CHANNELS);
    }
    add_one_tap(&sums, vld1q_s8(inputs[last] + channel), vld1q_s8(weights + last * BLOCK_CHANNELS));

    const int16x8_t low = eight_outputs(sums.part, scales, range), high = eight_outputs(sums.part + 2, scales + 8, range);
    return vminq_s8(vmaxq_s8(vqmovn_high_s16(vqmovn_s16(low), high), range.least), range.most);
}

// Fewer than 16.
INLINE void store_some(int8_t* output, int8x16_t values, size_t count)
{
    int8_t all[BLOCK_CHANNELS];
    vst1q_s8(all, values);
#pragma GCC unroll 4
    for (size_t size = BLOCK_CHANNELS / 2; size; size /= 2) {
        if (count & size) {
            const size_t done = count & ~(2 * size - 1);
            memcpy(output + done, all + done, size);
        }
    }
}

// One row of the output. For each pixel, `table` has a pointer for each tap: to `padding`, or else into the input, less
// `input_offset`. As XNNPACK allows, this may read 15 bytes beyond a pixel's channels.
INLINE void convolve(size_t taps, size_t channels, size_t pixels, const int8_t** table, const char* weights, int8_t* output,
                     intptr_t table_stride, size_t output_gap, size_t input_offset, const int8_t* padding,
                     const union xnn_qs8_qc8w_conv_minmax_params* params)
{
    const Range range = {vdupq_n_s16(params->fp32_neonv8.output_zero_point), vdupq_n_s8(params->fp32_neonv8.output_min),
                         vdupq_n_s8(params->fp32_neonv8.output_max)};
    const size_t block_size = BLOCK_CHANNELS * (sizeof(int32_t) + taps + sizeof(float));
    const size_t left_over = channels % BLOCK_CHANNELS, whole = channels - left_over;

    for (; pixels; --pixels) {
        const int8_t* inputs[MOST_TAPS];
#pragma GCC unroll 25
        for (size_t tap = 0; tap < taps; ++tap) {
            inputs[tap] = table[tap] == padding ? padding : (const int8_t*) ((uintptr_t) table[tap] + input_offset);
        }
        const char* block = weights;
        for (size_t channel = 0; channel < whole; channel += BLOCK_CHANNELS, block += block_size) {
            vst1q_s8(output + channel, block_of_outputs(taps, inputs, channel, block, range));
        }
        if (left_over) {
            store_some(output + whole, block_of_outputs(taps, inputs, whole, block, range), left_over);
        }
        table = (const int8_t**) ((uintptr_t) table + table_stride);
        output += channels + output_gap;
    }
}

#define KERNEL(taps) \
    void crossfleet_dot_depthwise_##taps(size_t channels, size_t pixels, const int8_t** table, const void* weights, \
                                         int8_t* output, intptr_t table_stride, size_t output_gap, size_t input_offset, \
                                         const int8_t* padding, const union xnn_qs8_qc8w_conv_minmax_params* params) \
    { \
        convolve(taps, channels, pixels, table, weights, output, table_stride, output_gap, input_offset, padding, params); \
    }

KERNEL(9)
KERNEL(25)

#endif
