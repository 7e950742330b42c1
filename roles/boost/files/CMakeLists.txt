# The Boost libraries that Arm NN's libraries and UnitTests link.
cmake_minimum_required(VERSION 3.21)
project(boost CXX)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
include_directories("${BOOST}")

foreach(name system filesystem)
  file(GLOB sources "${BOOST}/libs/${name}/src/*.cpp")
  add_library(boost_${name} STATIC ${sources})
endforeach()

# Boost.Test comes in a one-file form too. Only tests link it, so it is not optimised.
file(WRITE "${CMAKE_BINARY_DIR}/test.cpp" "#include <boost/test/included/unit_test.hpp>\n")
add_library(boost_unit_test_framework STATIC "${CMAKE_BINARY_DIR}/test.cpp")
target_compile_options(boost_unit_test_framework PRIVATE -O0 -no-integrated-cpp) # the same bytes on a farm
