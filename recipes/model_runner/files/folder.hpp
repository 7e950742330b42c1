// The files of a model's folder, and of a dataset's.
//
//   model.tflite, model.onnx, or model.param and model.bin
//   input0, input1...          raw tensors, little-endian. In a dataset, each has all the samples, one after another
//   expected0, expected1...    the right outputs, as raw tensors
//   alternative0_0...          outputs that are as right as the expected. The first number is the set's, the second the output's
//   threshold                  the stored value that means 0.5, if the first output is quantized
//   tensors                    a line for each: "input" or "output", its type, and its sizes
//   operators                  a line for each kind: its code and its name, the newest last
//   blobs                      for ncnn, a line for each tensor: "input" or "output", its name, and the axis that it loses, or -1
//   signature                  the name of the one to run, unless that is the model's first graph
//   labels                     in a dataset: an int32 for each sample
//
// A tensor of strings is laid out as in TF Lite: their number, where each starts, where the last ends, and their bytes.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

using Bytes = std::vector<char>;
using Tensors = std::vector<Bytes>;

struct Layout {
    std::string type;
    std::vector<int64_t> shape;
};

constexpr int customCode = 32;

Bytes readFile(const std::string& path);
Tensors readTensors(const std::string& prefix);
// `end` is "input" or "output". A folder of crossfleet 1.0.0 has none.
std::vector<Layout> layouts(const std::string& folder, const std::string& end);
std::vector<std::pair<int, std::string>> operators(const std::string& folder);

std::vector<std::string> unpackStrings(const Bytes& tensor);
Bytes packStrings(const std::vector<std::string>& strings);
