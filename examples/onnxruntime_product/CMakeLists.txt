cmake_minimum_required(VERSION 3.16)
project(product C CXX)

find_package(crossfleet REQUIRED)
add_executable(product product.c)
target_link_libraries(product crossfleet::onnxruntime)
install(TARGETS product)
