#pragma once

#include <string>

namespace hello {

// Throws std::invalid_argument if the name is empty.
std::string greet(const std::string& name);

}
