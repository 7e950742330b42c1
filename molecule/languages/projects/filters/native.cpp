#include <pybind11/pybind11.h>
#include <zlib.h>

PYBIND11_MODULE(_native, module) {
    module.def("crc", [](std::string text) {
        if (text.empty()) throw std::invalid_argument("no text");
        return crc32(0, reinterpret_cast<const Bytef *>(text.data()), text.size());
    });
}
