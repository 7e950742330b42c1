# TensorFlow Lite's own CMake code, given the pinned libraries in place of those that it would download.
cmake_minimum_required(VERSION 3.21)
project(tflite C CXX)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(deps "$ENV{DEPS}")

set(ABSL_PROPAGATE_CXX_STD ON)
set(BUILD_TESTING OFF)
add_subdirectory("${deps}/abseil" abseil EXCLUDE_FROM_ALL)
find_package(FlatBuffers CONFIG REQUIRED PATHS "${deps}/flatbuffers" NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)

# Without cpuinfo, ruy uses plain NEON on every CPU.
file(GLOB ruy_sources "${deps}/ruy/ruy/*.cc")
list(FILTER ruy_sources EXCLUDE REGEX "(_test|/test_[^/]*|/benchmark|/pmu)\\.cc$")
add_library(ruy STATIC ${ruy_sources} "${deps}/ruy/ruy/profiler/instrumentation.cc")
target_include_directories(ruy PUBLIC "${deps}/ruy")
add_library(ruy::ruy ALIAS ruy)

add_library(farmhash STATIC "${deps}/farmhash/src/farmhash.cc")
target_include_directories(farmhash PUBLIC "${deps}/farmhash/src")
add_library(fft2d_fftsg2d STATIC "${deps}/ooura_fft/fftsg.c" "${deps}/ooura_fft/fftsg2d.c")

add_library(XNNPACK STATIC IMPORTED)
set_property(TARGET XNNPACK PROPERTY IMPORTED_LOCATION "${deps}/xnnpack/lib/libXNNPACK.a")
target_include_directories(XNNPACK INTERFACE "${deps}/xnnpack/include" "${deps}/fp16/include")
add_library(pthreadpool ALIAS XNNPACK)

foreach(headers_only Eigen3::Eigen gemmlowp::gemmlowp ml_dtypes)
  add_library(${headers_only} INTERFACE IMPORTED)
endforeach()
target_include_directories(Eigen3::Eigen INTERFACE "${deps}/eigen")
target_compile_definitions(Eigen3::Eigen INTERFACE EIGEN_MPL2_ONLY)
target_include_directories(gemmlowp::gemmlowp INTERFACE "${deps}/gemmlowp")

macro(find_package)
endmacro()
set(PTHREADPOOL_SOURCE_DIR unused)
set(TFLITE_ENABLE_RUY ON)
set(BUILD_SHARED_LIBS ON)
add_subdirectory("$ENV{SOURCE}/tensorflow/lite" lite EXCLUDE_FROM_ALL)
target_link_libraries(tensorflow-lite PRIVATE absl::flat_hash_set -pthread -Wl,--no-undefined)
# As in upstream's own packages, XNNPACK takes quantized models too.
set_property(
  SOURCE "$ENV{SOURCE}/tensorflow/lite/core/interpreter_builder.cc"
         "$ENV{SOURCE}/tensorflow/lite/delegates/xnnpack/xnnpack_delegate.cc"
  TARGET_DIRECTORY tensorflow-lite
  PROPERTY COMPILE_DEFINITIONS XNNPACK_DELEGATE_ENABLE_QS8 XNNPACK_DELEGATE_ENABLE_QU8)
# XNNPACK stays private, so that an app may have a copy of its own.
target_link_options(tensorflow-lite PRIVATE -Wl,--exclude-libs=libXNNPACK.a -Wl,--gc-sections)
# Only the command-line tools parse flags.
get_target_property(linked tensorflow-lite LINK_LIBRARIES)
list(REMOVE_ITEM linked absl::flags absl::status)
set_property(TARGET tensorflow-lite PROPERTY LINK_LIBRARIES ${linked})
