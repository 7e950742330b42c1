cmake_minimum_required(VERSION 3.21)
project(tensorflow_base C CXX)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_FLAGS_RELEASE "-O1 -DNDEBUG")
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(deps "$ENV{DEPS}")

file(GLOB_RECURSE sources "$ENV{SOURCE}/tensorflow/*.pb.cc")
add_library(protos OBJECT ${sources})
target_include_directories(protos PRIVATE "$ENV{SOURCE}")
target_include_directories(protos SYSTEM PRIVATE "${deps}/tensorflow_protobuf/include")

file(GLOB_RECURSE sources RELATIVE "${deps}/abseil" "${deps}/abseil/absl/*.cc")
list(FILTER sources EXCLUDE REGEX "test|benchmark|fuzzer|print_hash_of|^absl/(flags|random)/")
list(TRANSFORM sources PREPEND "${deps}/abseil/")
add_library(abseil OBJECT ${sources})
target_include_directories(abseil PRIVATE "${deps}/abseil")

file(GLOB sources "${deps}/tensorflow_double_conversion/double-conversion/*.cc")
add_library(others OBJECT ${sources} "${deps}/farmhash/src/farmhash.cc")

# TensorFlow takes nsync as C++, in a namespace.
set(nsync "${deps}/tensorflow_nsync")
file(GLOB sources "${nsync}/internal/*.c" "${nsync}/platform/linux/src/nsync_semaphore_futex.c"
  "${nsync}/platform/posix/src/per_thread_waiter.c" "${nsync}/platform/c++11/src/*.cc")
list(FILTER sources EXCLUDE REGEX "/(sem_wait_no_note\\.c|(nsync_semaphore_mutex|per_thread_waiter|start_thread|.*_test)\\.cc)$")
set_source_files_properties(${sources} PROPERTIES LANGUAGE CXX)
add_library(nsync OBJECT ${sources})
target_compile_definitions(nsync PRIVATE NSYNC_USE_CPP11_TIMEPOINT NSYNC_ATOMIC_CPP11)
foreach(folder public internal platform/c++11.futex platform/c++11 platform/gcc platform/arm platform/posix)
  target_include_directories(nsync PRIVATE "${nsync}/${folder}")
endforeach()

add_library(tensorflow_base STATIC)
target_link_libraries(tensorflow_base protos abseil others nsync)
