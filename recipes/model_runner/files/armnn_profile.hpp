#pragma once

#include <algorithm>
#include <regex>
#include <string>
#include <vector>

// The backend whose workloads Arm NN's profile names. With none there, it is "none" for a model that only moves
// data, which Arm NN can do without a workload, and otherwise "an unknown backend".
inline std::string backendInProfile(const std::string& profile, const std::vector<std::pair<int, std::string>>& operators)
{
    const bool neon = std::regex_search(profile, std::regex("Neon\\w+Workload"));
    const bool reference = std::regex_search(profile, std::regex("Ref\\w+Workload"));
    if (neon || reference) {
        return !reference ? "neon" : neon ? "neon+reference" : "reference";
    }
    const std::regex moves("CONCATENATION|EXPAND_DIMS|RESHAPE|SPLIT|SPLIT_V|SQUEEZE");
    const auto onlyMoves = [&](const auto& each) { return std::regex_match(each.second, moves); };
    return !operators.empty() && std::all_of(operators.begin(), operators.end(), onlyMoves) ? "none" : "an unknown backend";
}
