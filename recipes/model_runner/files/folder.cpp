#include "folder.hpp"

#include <cstring>
#include <fstream>
#include <iterator>
#include <sstream>

Bytes readFile(const std::string& path)
{
    std::ifstream file{path, std::ios::binary | std::ios::ate};
    Bytes data(file ? static_cast<size_t>(file.tellg()) : 0);
    file.seekg(0).read(data.data(), data.size());
    return data;
}

Tensors readTensors(const std::string& prefix)
{
    Tensors tensors;
    while (std::ifstream{prefix + std::to_string(tensors.size())}) {
        tensors.push_back(readFile(prefix + std::to_string(tensors.size())));
    }
    return tensors;
}

std::vector<Layout> layouts(const std::string& folder, const std::string& end)
{
    std::ifstream list(folder + "/tensors");
    std::vector<Layout> found;
    for (std::string line; std::getline(list, line);) {
        std::istringstream words(line);
        if (std::string own, type; words >> own >> type && own == end) {
            found.push_back({type, {std::istream_iterator<int64_t>(words), {}}});
        }
    }
    return found;
}

std::vector<std::pair<int, std::string>> operators(const std::string& folder)
{
    std::ifstream list(folder + "/operators");
    std::vector<std::pair<int, std::string>> found;
    for (std::pair<int, std::string> each; std::getline(list >> each.first >> std::ws, each.second);) {
        found.push_back(each);
    }
    return found;
}

std::vector<std::string> unpackStrings(const Bytes& tensor)
{
    const auto* header = reinterpret_cast<const int32_t*>(tensor.data());
    std::vector<std::string> strings;
    for (int32_t index = 1; index <= header[0]; ++index) {
        strings.emplace_back(tensor.data() + header[index], tensor.data() + header[index + 1]);
    }
    return strings;
}

Bytes packStrings(const std::vector<std::string>& strings)
{
    std::vector<int32_t> header{static_cast<int32_t>(strings.size())};
    Bytes tensor((strings.size() + 2) * sizeof(int32_t));
    for (const auto& text : strings) {
        header.push_back(tensor.size());
        tensor.insert(tensor.end(), text.begin(), text.end());
    }
    header.push_back(tensor.size());
    std::memcpy(tensor.data(), header.data(), header.size() * sizeof(int32_t));
    return tensor;
}
