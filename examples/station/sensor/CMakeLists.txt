cmake_minimum_required(VERSION 3.16)
project(sensor CXX)

add_executable(sensor sensor.cpp)
install(TARGETS sensor)
