// Comparing outputs with the right ones.
#pragma once

#include "folder.hpp"

struct Errors {
    double largest = 0;
    size_t wrong = 0, notFinite = 0;
    size_t misranked = 0;    // rows that fail `top_k`
    size_t unlike = 0;       // outputs that fail `cosine`
    double leastCosine = 1;  // of those
};

// A judge is TYPE:ABSOLUTE:RELATIVE, and then any of these, each as :NAME=NUMBER.
//   zero     the stored value that means 0
//   noise    values past the tolerance pass if the errors' norm is at most this share of the right values' norm
//   cosine   the least cosine similarity
//   top_k    in each `row` of that many values, each side's highest must be among this many highest of the other
Errors compareAll(const Tensors& got, const Tensors& expected, const std::vector<std::string>& judges);

// The index of a classifier's highest score. A single number is the class itself, or the chance of class 1.
int64_t predictedClass(const Bytes& output, const std::string& type);
