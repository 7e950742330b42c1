cmake_minimum_required(VERSION 3.16)
project(classify CXX)

find_package(crossfleet REQUIRED)
add_executable(classify classify.cpp)
target_link_libraries(classify crossfleet::tensorflow)
install(TARGETS classify)
