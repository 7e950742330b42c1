// Weights that have a scale for each channel. prepare.sh has TF Lite's kernels call these functions.
//
// A tensor's `params.scale` is 0 unless the whole tensor has one scale. Several of 2.14's kernels for float values and
// quantized weights read only that field, and so multiply by 0. Newer quantizers give those kernels such weights.
#pragma once

#include "tensorflow/lite/builtin_ops.h"
#include "tensorflow/lite/core/c/builtin_op_data.h"
#include "tensorflow/lite/core/c/common.h"
#include "tensorflow/lite/kernels/internal/tensor_utils.h"
#include "tensorflow/lite/kernels/kernel_util.h"

namespace crossfleet {

// Null unless the tensor has more than one scale.
inline const TfLiteAffineQuantization* channels(const TfLiteTensor* tensor)
{
    if (tensor->quantization.type != kTfLiteAffineQuantization) {
        return nullptr;
    }
    const auto* found = static_cast<const TfLiteAffineQuantization*>(tensor->quantization.params);
    return found && found->scale && found->scale->size > 1 ? found : nullptr;
}

inline float scaleOfChannel(const TfLiteTensor* weights, int channel)
{
    return channels(weights) ? channels(weights)->scale->data[channel] : weights->params.scale;
}

// The part of the scale that all channels share. scaleChannels applies the rest.
inline float sharedScale(const TfLiteTensor* weights)
{
    return channels(weights) ? 1 : weights->params.scale;
}

// The output's last axis is that of the channels.
inline void scaleChannels(const TfLiteTensor* weights, TfLiteTensor* output)
{
    if (!channels(weights)) {
        return;
    }
    const TfLiteFloatArray& scales = *channels(weights)->scale;
    float* const end = output->data.f + tflite::NumElements(output);
    for (float* row = output->data.f; row < end; row += scales.size) {
        for (int channel = 0; channel < scales.size; ++channel) {
            row[channel] *= scales.data[channel];
        }
    }
}

// The kernel only multiplies, since the scales must come before the bias and the activation.
template <typename Kernel, typename State, typename... Scratch>
TfLiteStatus fullyConnected(Kernel kernel, TfLiteContext* context, TfLiteNode* node, TfLiteFullyConnectedParams* options,
                            State* state, const TfLiteTensor* input, const TfLiteTensor* weights, const TfLiteTensor* bias,
                            Scratch*... scratchAndOutput)
{
    if (!channels(weights)) {
        return kernel(context, node, options, state, input, weights, bias, scratchAndOutput...);
    }
    TfLiteTensor unscaled = *weights;
    unscaled.params.scale = 1;
    TfLiteFullyConnectedParams linear = *options;
    linear.activation = kTfLiteActNone;
    TF_LITE_ENSURE_OK(context, kernel(context, node, &linear, state, input, &unscaled, nullptr, scratchAndOutput...));

    TfLiteTensor* const output = tflite::GetOutput(context, node, 0);
    const int size = tflite::NumElements(output), units = weights->dims->data[0];
    scaleChannels(weights, output);
    if (bias) {
        tflite::tensor_utils::VectorBatchVectorAdd(bias->data.f, units, size / units, output->data.f);
    }
    tflite::tensor_utils::ApplyActivationToVector(output->data.f, size, options->activation, output->data.f);
    return kTfLiteOk;
}

constexpr int noAxis = -1, notChecked = -2;

// The axis along which an operator's kernel can take several scales for its weights.
inline int axisOfScales(int code, const TfLiteNode& node, const TfLiteTensor& weights, bool givesFloats)
{
    switch (code) {
    case kTfLiteBuiltinConv2d:
    case kTfLiteBuiltinEmbeddingLookup:
    case kTfLiteBuiltinFullyConnected:
        return givesFloats ? 0 : notChecked;
    case kTfLiteBuiltinBatchMatmul: {
        const bool isTransposed = static_cast<const TfLiteBatchMatMulParams*>(node.builtin_data)->adj_y;
        return givesFloats ? weights.dims->size - (isTransposed ? 2 : 1) : noAxis;
    }
    case kTfLiteBuiltinBidirectionalSequenceLstm:
    case kTfLiteBuiltinBidirectionalSequenceRnn:
    case kTfLiteBuiltinLstm:
    case kTfLiteBuiltinRnn:
    case kTfLiteBuiltinSvdf:
    case kTfLiteBuiltinUnidirectionalSequenceLstm:
    case kTfLiteBuiltinUnidirectionalSequenceRnn:
        return noAxis;
    default:
        return notChecked;
    }
}

// Refuse an operator whose kernel would still multiply by 0. Weights with a scale for each block have none that 2.14 reads.
inline TfLiteStatus checkScales(TfLiteContext* context, const TfLiteNode& node, int code, const char* name)
{
    const TfLiteTensor* const output = node.outputs->size ? tflite::GetOutput(context, &node, 0) : nullptr;
    const bool givesFloats = output && output->type == kTfLiteFloat32;
    for (int index = 1; index < node.inputs->size; ++index) {
        const TfLiteTensor* const weights = tflite::GetOptionalInputTensor(context, &node, index);
        if (!weights || (weights->type != kTfLiteInt8 && weights->type != kTfLiteUInt8 && weights->type != kTfLiteInt4)) {
            continue;
        }
        const int axis = axisOfScales(code, node, *weights, givesFloats);
        const bool hasNoScale = givesFloats && weights->quantization.type == kTfLiteNoQuantization;
        const bool hasOtherAxis = channels(weights) && channels(weights)->quantized_dimension != axis;
        if (axis != notChecked && (hasNoScale || hasOtherAxis)) {
            TF_LITE_KERNEL_LOG(context,
                               "TF Lite 2.14 has no %s that reads the scales of these weights, and would multiply by 0. "
                               "Quantize them with one scale for each tensor.",
                               name);
            return kTfLiteError;
        }
    }
    return kTfLiteOk;
}

}  // namespace crossfleet
