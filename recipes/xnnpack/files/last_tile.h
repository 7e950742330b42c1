// A narrower kernel for a convolution's last tile. prepare.sh has XNNPACK call fit_last_tile.
//
// XNNPACK computes a few output pixels at a time, such as 6, and a tile costs the same however few of them are wanted.
// A 7 x 7 image is 8 such tiles and 1 pixel, so a tenth of the work is thrown away. XNNPACK has also chosen kernels with
// fewer rows for this CPU, which read the same weights, but it uses only one kernel for a whole operator.
#pragma once

#include "xnnpack/compute.h"
#include "xnnpack/operator.h"

// A last tile's pointers to its input are rearranged on the stack. This is enough for a 7 x 7 filter.
enum { MOST_TAPS = 49 };

#define OPERATOR_OF(pointer, member) \
    ((const struct xnn_operator*) ((const char*) (pointer) - offsetof(struct xnn_operator, context.member)))

// The rows of the narrowest kernel that can compute this many.
static size_t fitting_rows(const struct xnn_operator* op, size_t rows)
{
    const bool is_direct = op->ukernel.type == xnn_microkernel_type_gemm;
    while (is_direct ? !op->ukernel.gemm.gemm_cases[rows - 1].function[XNN_UARCH_DEFAULT]
                     : !op->ukernel.igemm.igemm_cases[rows - 1].function[XNN_UARCH_DEFAULT]) {
        ++rows;
    }
    return rows;
}

// A 1 x 1 filter, whose kernel reads the input directly.
__attribute__((noinline))
static void last_gemm(const struct gemm_context* context, size_t row, size_t column, size_t rows, size_t columns)
{
    const struct xnn_operator* const op = OPERATOR_OF(context, gemm.gemm.gemm);
    struct gemm_context narrow = *context;
    narrow.ukernel = op->ukernel.gemm.gemm_cases[fitting_rows(op, rows) - 1];
    xnn_compute_gemm(&narrow, row, column, rows, columns);
}

// Any other filter. Its kernel reads a pointer for each of its own rows, for one tap after another.
__attribute__((noinline))
static void last_igemm(const struct igemm_context* context, size_t row, size_t column, size_t rows, size_t columns)
{
    const struct xnn_operator* const op = OPERATOR_OF(context, igemm.igemm);
    const size_t taps = context->ks, usual_rows = op->compute[0].tile[0], own_rows = fitting_rows(op, rows);
    const void* pointers[taps * own_rows];
    for (size_t tap = 0; tap < taps; ++tap) {
        for (size_t own_row = 0; own_row < own_rows; ++own_row) {
            pointers[tap * own_rows + own_row] = context->indirect_a[row * taps + tap * usual_rows + own_row];
        }
    }
    struct igemm_context narrow = *context;
    narrow.ukernel = op->ukernel.igemm.igemm_cases[own_rows - 1];
    narrow.indirect_a = pointers;
    narrow.ks_scaled = taps * own_rows * sizeof(void*);
    narrow.c = (char*) context->c + row * context->cm_stride;
    xnn_compute_igemm(&narrow, 0, column, rows, columns);
}

static void any_gemm(void* context, size_t row, size_t column, size_t rows, size_t columns)
{
    const bool is_full = rows == OPERATOR_OF(context, gemm.gemm.gemm)->compute[0].tile[0];
    (is_full ? xnn_compute_gemm : last_gemm)(context, row, column, rows, columns);
}

static void any_igemm(void* context, size_t row, size_t column, size_t rows, size_t columns)
{
    const bool is_full = rows == OPERATOR_OF(context, igemm.igemm)->compute[0].tile[0];
    (is_full ? xnn_compute_igemm : last_igemm)(context, row, column, rows, columns);
}

// Call this once the operator's work is planned. Other plans than the two plain ones stay as they are: those for groups,
// for inputs that are quantized as the model runs, and for CPUs whose big and little cores have different kernels.
static void fit_last_tile(struct xnn_operator* op)
{
    struct compute_parameters* const plan = &op->compute[0];
    const pthreadpool_task_2d_tile_2d_t task = plan->task_2d_tile_2d;
    const bool is_gemm = task == (pthreadpool_task_2d_tile_2d_t) xnn_compute_gemm;
    const bool is_igemm = task == (pthreadpool_task_2d_tile_2d_t) xnn_compute_igemm && op->context.igemm.igemm.ks <= MOST_TAPS;
    if (!is_gemm && !is_igemm) {
        return;
    }
    const size_t left_over = plan->range[0] % plan->tile[0];
    if (left_over && fitting_rows(op, left_over) < plan->tile[0]) {
        plan->task_2d_tile_2d = is_gemm ? any_gemm : any_igemm;
    }
}
