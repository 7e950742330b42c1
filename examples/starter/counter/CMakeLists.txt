cmake_minimum_required(VERSION 3.16)
project(counter CXX)

add_executable(counter counter.cpp)
install(TARGETS counter)
