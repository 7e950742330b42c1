// Comparing outputs with the right ones.
#pragma once

#include "folder.hpp"

#include <optional>

struct Errors {
    double largest = 0;
    size_t wrong = 0, notFinite = 0;
    size_t misranked = 0;    // rows that fail `top_k`
    size_t unlike = 0;       // outputs that fail `cosine`
    double leastCosine = 1;  // of those
    size_t undecided = 0;    // outputs that may be right or wrong, by `rounding` or `blind`

    bool hasFault() const { return wrong || notFinite || misranked || unlike; }
};

// A judge is TYPE:ABSOLUTE:RELATIVE, and then any of these, each as :NAME=NUMBER.
//   zero     the stored value that means 0
//   noise    values past the tolerance pass if the errors' norm is at most this share of the right values' norm
//   rounding with more noise than `noise`, but at most this much, the output is undecided
//   half_noise, half_rounding   take the places of those two if the outputs were computed in half precision
//   blind    if it is 1, an output that is not wrong is undecided
//   cosine   the least cosine similarity
//   top_k    in each `row` of that many values, each side's highest must be among this many highest of the other
Errors compareAll(const Tensors& got, const Tensors& expected, const std::vector<std::string>& judges, bool isHalf);

// The index of a classifier's highest score. A single number is the class itself, or the chance of class 1.
// A quantized chance comes with the stored value that means 0.5.
int64_t predictedClass(const Bytes& output, const std::string& type, std::optional<double> threshold);
