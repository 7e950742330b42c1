#include <hello.hpp>

#include <stdexcept>

std::string hello::greet(const std::string& name)
{
    if (name.empty()) {
        throw std::invalid_argument("there is nobody to greet");
    }
    return "Hello, " + name + "!";
}
