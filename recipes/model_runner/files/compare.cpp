#include "compare.hpp"

#include "runtime.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>
#include <sstream>

namespace {

struct Half {
    uint16_t bits;

    explicit operator double() const
    {
        const int exponent = bits >> 10 & 31, fraction = bits & 1023;
        const double size = exponent == 31 ? INFINITY : std::ldexp(exponent ? 1024 + fraction : 2 * fraction, exponent - 25);
        return bits >> 15 ? -size : size;
    }
};

template <typename T>
double read(const char* place)
{
    T value;
    std::memcpy(&value, place, sizeof value);
    return static_cast<double>(value);
}

// A tensor's values, whatever its type. It copies none, since the runner's memory is measured.
class Numbers {
public:
    Numbers(const Bytes& tensor, const std::string& type) : tensor(tensor), kind(kinds.at(type)) {}

    size_t size() const { return tensor.size() / kind.first; }

    double operator[](size_t index) const { return kind.second(&tensor[index * kind.first]); }

    // A double cannot tell all large integers apart.
    bool isSame(size_t index, const Numbers& other) const
    {
        return std::memcmp(&tensor[index * kind.first], &other.tensor[index * kind.first], kind.first) == 0;
    }

    size_t highest(size_t start, size_t end) const
    {
        size_t best = start;
        for (size_t index = start; index < end; ++index) {
            best = (*this)[index] > (*this)[best] ? index : best;
        }
        return best;
    }

    // How many come before one. Of equal values, the earlier does.
    size_t rank(size_t own, size_t start, size_t end) const
    {
        size_t before = 0;
        for (size_t index = start; index < end; ++index) {
            before += index < own ? (*this)[index] >= (*this)[own] : (*this)[index] > (*this)[own];
        }
        return before;
    }

private:
    using Kind = std::pair<size_t, double (*)(const char*)>;
    static inline const std::map<std::string, Kind> kinds{
        {"float16", {2, read<Half>}},    {"float32", {4, read<float>}},   {"float64", {8, read<double>}},
        {"int8", {1, read<int8_t>}},     {"int16", {2, read<int16_t>}},   {"int32", {4, read<int32_t>}},
        {"int64", {8, read<int64_t>}},   {"uint8", {1, read<uint8_t>}},   {"uint16", {2, read<uint16_t>}},
        {"uint32", {4, read<uint32_t>}}, {"uint64", {8, read<uint64_t>}}, {"bool", {1, read<uint8_t>}}};

    const Bytes& tensor;
    Kind kind;
};

struct Judge {
    std::string type;
    double absolute, relative;
    std::map<std::string, double> more;

    explicit Judge(const std::string& text)
    {
        std::istringstream stream(text);
        std::vector<std::string> parts;
        for (std::string part; std::getline(stream, part, ':');) {
            parts.push_back(part);
        }
        type = parts.at(0), absolute = std::stod(parts.at(1)), relative = std::stod(parts.at(2));
        for (size_t index = 3; index < parts.size(); ++index) {
            const size_t sign = parts[index].find('=');
            more[parts[index].substr(0, sign)] = std::stod(parts[index].substr(sign + 1));
        }
    }
};

void compareStrings(const Bytes& got, const Bytes& expected, Errors& errors)
{
    const auto own = unpackStrings(got), right = unpackStrings(expected);
    requireEqual(right.size(), own.size(), "strings in an output");
    for (size_t index = 0; index < own.size(); ++index) {
        errors.wrong += own[index] != right[index];
    }
}

void compareValues(const Numbers& got, const Numbers& expected, Judge& judge, Errors& errors)
{
    const double zero = judge.more["zero"];
    double product = 0, ownSquares = 0, rightSquares = 0, errorSquares = 0;
    const bool mustBeSame = judge.type.find("int") != std::string::npos && judge.absolute == 0 && judge.relative == 0;
    size_t wrong = 0;
    for (size_t index = 0; index < got.size(); ++index) {
        const double own = got[index] - zero, right = expected[index] - zero, error = std::abs(own - right);
        if (!std::isfinite(error)) {
            ++errors.notFinite;
            continue;
        }
        errors.largest = std::max(errors.largest, error);
        wrong += mustBeSame ? !got.isSame(index, expected) : error > judge.absolute + judge.relative * std::abs(expected[index]);
        product += own * right, ownSquares += own * own, rightSquares += right * right, errorSquares += error * error;
    }
    const auto exceeds = [&](const char* limit) {
        return wrong && (mustBeSame || std::sqrt(errorSquares) > judge.more[limit] * std::sqrt(rightSquares));
    };
    if (exceeds("noise") && exceeds("rounding")) {
        errors.wrong += wrong;
    } else if (exceeds("noise") || judge.more["blind"]) {
        ++errors.undecided;
    }
    const double norms = std::sqrt(ownSquares) * std::sqrt(rightSquares);
    const double cosine = errorSquares == 0 ? 1 : norms == 0 ? 0 : product / norms;
    if (judge.more.count("cosine") && cosine < judge.more["cosine"]) {
        ++errors.unlike;
        errors.leastCosine = std::min(errors.leastCosine, cosine);
    }
}

void compareRanks(const Numbers& got, const Numbers& expected, size_t most, size_t row, Errors& errors)
{
    for (size_t start = 0, end = row; row && end <= got.size(); start = end, end += row) {
        errors.misranked += got.rank(expected.highest(start, end), start, end) >= most
                            || expected.rank(got.highest(start, end), start, end) >= most;
    }
}

}  // namespace

Errors compareAll(const Tensors& got, const Tensors& expected, const std::vector<std::string>& judges, bool isHalf)
{
    requireEqual(expected.size(), got.size(), "outputs");
    requireEqual(judges.size(), got.size(), "outputs to judge");
    Errors errors;
    for (size_t index = 0; index < got.size(); ++index) {
        Judge judge(judges[index]);
        if (isHalf && judge.more.count("half_noise")) {
            judge.more["noise"] = judge.more["half_noise"];
            judge.more["rounding"] = judge.more["half_rounding"];
        }
        if (judge.type == "string") {
            compareStrings(got[index], expected[index], errors);
            continue;
        }
        requireEqual(expected[index].size(), got[index].size(), "bytes in output " + std::to_string(index));
        const Numbers own(got[index], judge.type), right(expected[index], judge.type);
        compareValues(own, right, judge, errors);
        compareRanks(own, right, judge.more["top_k"], judge.more["row"], errors);
    }
    return errors;
}

int64_t predictedClass(const Bytes& output, const std::string& type, std::optional<double> threshold)
{
    const Numbers scores(output, type);
    if (scores.size() != 1) {
        return scores.highest(0, scores.size());
    }
    if (threshold) {
        return scores[0] > *threshold;
    }
    return type.rfind("float", 0) == 0 ? scores[0] > 0.5 : scores[0];
}
