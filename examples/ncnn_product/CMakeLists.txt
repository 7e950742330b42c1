cmake_minimum_required(VERSION 3.16)
project(product CXX)
find_package(crossfleet REQUIRED)

add_executable(product product.cpp)
target_link_libraries(product crossfleet::ncnn)
install(TARGETS product)
