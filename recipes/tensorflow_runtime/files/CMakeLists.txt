cmake_minimum_required(VERSION 3.21)
project(tensorflow_runtime CXX)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_FLAGS_RELEASE "-O1 -DNDEBUG")
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(top "$ENV{SOURCE}/tensorflow")
set(base "$ENV{DEPS}/tensorflow_base")
set(wrappers "${CMAKE_BINARY_DIR}/tensorflow/cc/ops")
file(MAKE_DIRECTORY "${wrappers}")

include_directories("$ENV{SOURCE}" "${CMAKE_BINARY_DIR}")
include_directories(SYSTEM "${base}/include")
# Some files define EIGEN_USE_THREADS themselves, which would come too late after a precompiled header.
add_compile_definitions(IS_MOBILE_PLATFORM __ANDROID_TYPES_SLIM__ EIGEN_MPL2_ONLY EIGEN_MAX_ALIGN_BYTES=64 EIGEN_USE_THREADS=)
# Most of a file's time goes to the same few headers, so they are precompiled. ccache must be told to allow that.
set(CMAKE_CXX_COMPILER_LAUNCHER env "CCACHE_SLOPPINESS=$ENV{CCACHE_SLOPPINESS},pch_defines,time_macros" ccache)
set(framework_headers <cstdint>
  <tensorflow/core/framework/function.h> <tensorflow/core/framework/op_kernel.h> <tensorflow/core/graph/graph.h>)
set(operation_headers <cstdint>
  <tensorflow/cc/ops/const_op.h> <tensorflow/core/framework/common_shape_fns.h> <tensorflow/core/framework/op.h>)

# The runtime: upstream's list for phones, without what a Session on one CPU does not need.
file(STRINGS "${CMAKE_BINARY_DIR}/mobile_sources.txt" sources)
list(TRANSFORM sources REPLACE "^tensorflow/" "")
foreach(unwanted
    "^(tsl/)?c/" "/eager/" "/kernels/" "/wav/" "/quantization/" "/tensor_bundle/" "/(mkl|zen)_" "/layout_pass_util"
    "/(all_to_all|collective_test_util|hierarchical_tree_broadcaster|permuter|ring_[a-z]+)\\."
    "/(example_proto_fast_parsing|matmul_autotune|stat_summarizer|tensor_slice_writer)\\."
    "/common_runtime/(direct_)?session\\." "/(record_reader|snappy_inputstream|zlib_[a-z_]+)\\.")
  list(FILTER sources EXCLUDE REGEX "${unwanted}")
endforeach()
list(APPEND sources
  core/config/flags.cc
  tsl/framework/device_type.cc
  tsl/lib/random/random_distributions.cc
  tsl/platform/default/env_time.cc
  tsl/platform/default/logging.cc
  tsl/platform/default/mutex.cc
  tsl/platform/default/resource.cc
  tsl/platform/default/tracing.cc)
list(TRANSFORM sources PREPEND "${top}/")
add_library(tensorflow_framework SHARED ${sources})
set_property(TARGET tensorflow_framework PROPERTY SOVERSION 2)
set_property(TARGET tensorflow_framework PROPERTY DEFINE_SYMBOL "")
target_precompile_headers(tensorflow_framework PRIVATE ${framework_headers})
# The lowest layer has small headers, and names of its own that the others' would hide.
list(FILTER sources INCLUDE REGEX "/tensorflow/tsl/")
set_source_files_properties(${sources} PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS "-include;cstdint")
# As on arm64, this library gives an app protobuf and Abseil too.
target_link_libraries(tensorflow_framework PRIVATE
  -Wl,--whole-archive "${base}/lib/libtensorflow_base.a" "${base}/lib/libprotobuf.a" -Wl,--no-whole-archive
  -Wl,--no-undefined -pthread dl atomic)

set(sources client/client_session.cc framework/ops.cc framework/scope.cc ops/const_op.cc)
list(TRANSFORM sources PREPEND "${top}/cc/")
# Sessions are made here. So an app that has one needs the library with the kernels, and --as-needed does not drop it.
add_library(client STATIC ${sources} "${top}/core/common_runtime/session.cc" "${top}/core/common_runtime/direct_session.cc")
target_precompile_headers(client REUSE_FROM tensorflow_framework)

# Definitions run once, and a wrapper only adds a node to a graph, so none of what follows is optimised.
add_compile_options(-O0)
set(groups
  array_ops candidate_sampling_ops control_flow_ops data_flow_ops image_ops io_ops linalg_ops logging_ops lookup_ops
  math_ops nn_ops no_op parsing_ops random_ops sparse_ops state_ops string_ops training_ops)
set(sources ${groups} dataset_ops function_ops functional_ops sendrecv_ops)
list(TRANSFORM sources REPLACE ".+" "${top}/core/ops/\\0.cc")
add_library(definitions OBJECT ${sources})
target_precompile_headers(definitions PRIVATE ${operation_headers})

# Upstream's generator writes the wrappers of the operations that are linked into it.
add_library(generator OBJECT
  "${top}/cc/framework/cc_op_gen.cc" "${top}/cc/framework/cc_op_gen_main.cc" "${top}/cc/framework/cc_op_gen_util.cc"
  "${top}/core/framework/op_gen_lib.cc" "${top}/core/util/proto/proto_utils.cc")
target_compile_options(generator PRIVATE -include cstdint)

add_library(operations STATIC $<TARGET_OBJECTS:definitions>)
target_precompile_headers(operations REUSE_FROM definitions)
foreach(group IN LISTS groups)
  add_executable(generate_${group} "$<FILTER:$<TARGET_OBJECTS:definitions>,INCLUDE,/${group}.cc>")
  target_link_libraries(generate_${group} generator tensorflow_framework)
  # It is told a relative name, from which it makes the header's guard and the source's #include.
  add_custom_command(
    OUTPUT "${wrappers}/${group}.h" "${wrappers}/${group}.cc"
    COMMAND bash "${CMAKE_SOURCE_DIR}/emulate.sh" $<TARGET_FILE:generate_${group}>
      tensorflow/cc/ops/${group}.h tensorflow/cc/ops/${group}.cc 0 "${top}/core/api_def/base_api"
    DEPENDS generate_${group})
  target_sources(operations PRIVATE "${wrappers}/${group}.cc")
endforeach()
