# The parts of ONNX that ONNX Runtime links, on protobuf's lite runtime.
cmake_minimum_required(VERSION 3.21)
project(onnx CXX)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_FLAGS_RELEASE "-O1 -DNDEBUG -ffunction-sections -fdata-sections") # it runs only while a model is loaded
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_COMPILER_LAUNCHER env "CCACHE_SLOPPINESS=$ENV{CCACHE_SLOPPINESS},pch_defines,time_macros" ccache)
set(top "$ENV{SOURCE}/onnx")

file(GLOB_RECURSE sources "${top}/common/*.cc" "${top}/defs/*.cc" "${top}/shape_inference/*.cc" "${top}/*.pb.cc")
list(FILTER sources EXCLUDE REGEX "/(interned_strings|ir_pb_converter)\\.cc$") # for the version converter
add_library(onnx STATIC ${sources} "${top}/checker.cc")
target_include_directories(onnx PRIVATE "$ENV{SOURCE}" "$ENV{DEPS}/onnxruntime_protobuf/include")
# ONNX Runtime registers the definitions itself.
target_compile_definitions(onnx PRIVATE
  ONNX_ML=1 ONNX_NAMESPACE=onnx ONNX_USE_LITE_PROTO=1 __ONNX_NO_DOC_STRINGS __ONNX_DISABLE_STATIC_REGISTRATION)
target_precompile_headers(onnx PRIVATE <onnx/defs/function.h> <onnx/defs/schema.h>)

install(TARGETS onnx)
install(DIRECTORY "${top}" TYPE INCLUDE FILES_MATCHING PATTERN "*.h")
