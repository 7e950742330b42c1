# ONNX Runtime's CPU provider, as one library. Upstream's own CMake code needs CMake 3.28, which Debian 12 lacks.
cmake_minimum_required(VERSION 3.21)
file(STRINGS "$ENV{SOURCE}/VERSION_NUMBER" ORT_VERSION)
project(onnxruntime C CXX ASM)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG -ffunction-sections -fdata-sections")
set(CMAKE_ASM_FLAGS "$ENV{TARGET_FLAGS} -Wa,--noexecstack")
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(deps "$ENV{DEPS}")
set(top "$ENV{SOURCE}/onnxruntime")
set(api "$ENV{SOURCE}/include/onnxruntime")

set(ABSL_PROPAGATE_CXX_STD ON)
set(BUILD_TESTING OFF)
add_subdirectory("${deps}/abseil" abseil EXCLUDE_FROM_ALL)

file(GLOB sources "${deps}/onnxruntime_re2/re2/*.cc" "${deps}/onnxruntime_re2_tables/*.cc")
list(FILTER sources EXCLUDE REGEX "/(filtered_re2|mimics_pcre|prefilter|prefilter_tree|set)\\.cc$")
add_library(re2 STATIC ${sources} "${deps}/onnxruntime_re2/util/rune.cc" "${deps}/onnxruntime_re2/util/strutil.cc")
target_include_directories(re2 PRIVATE "${deps}/onnxruntime_re2")

set(ORT_BUILD_INFO "ORT Build Info: built by crossfleet for $ENV{ARCHITECTURE}")
configure_file("$ENV{SOURCE}/cmake/onnxruntime_config.h.in" onnxruntime_config.h)
include_directories("${top}" "${api}" "${api}/core/session" "${top}/core/mlas/inc" "${CMAKE_BINARY_DIR}")
include_directories(SYSTEM
  "${CMAKE_BINARY_DIR}/eigen" "${deps}/abseil" "${deps}/flatbuffers/include" "${deps}/onnxruntime_re2")
foreach(name date gsl json mp11 onnx protobuf safeint)
  include_directories(SYSTEM "${deps}/onnxruntime_${name}/include")
endforeach()
add_compile_definitions(
  EIGEN_MPL2_ONLY EIGEN_USE_THREADS ORT_ENABLE_STREAM PLATFORM_POSIX
  ONNX_ML=1 ONNX_NAMESPACE=onnx ONNX_USE_LITE_PROTO=1 __ONNX_NO_DOC_STRINGS)

# MLAS has the arithmetic's inner loops. Its other files are for other CPUs.
set(sources
  activate cast compute convolve convsym erf flashattn halfgemm logistic platform pooling q4_dq q4gemm qdwconv
  qdwconv_kernelsize qgemm qgemm_kernel_default qgemm_kernel_neon qladd qlgavgpool qlmul qnbitgemm qpostprocessor
  quantize reorder rotary_embedding sgemm snchwc tanh threading transpose arm/sgemmc)
list(TRANSFORM sources REPLACE ".+" "${top}/core/mlas/lib/\\0.cpp")
add_library(mlas STATIC ${sources} "${top}/core/mlas/lib/aarch32/QgemmU8X8KernelNeon.S")
target_include_directories(mlas PRIVATE "${top}/core/mlas/lib")
target_compile_options(mlas PRIVATE -O3)

# Most of a small file's time goes to the same few headers, so they are precompiled. ccache must be told to allow that.
set(CMAKE_CXX_COMPILER_LAUNCHER env "CCACHE_SLOPPINESS=$ENV{CCACHE_SLOPPINESS},pch_defines,time_macros" ccache)

# The operators, and what runs them.
file(GLOB_RECURSE sources "${top}/contrib_ops/cpu/*.cc" "${top}/core/providers/cpu/*.cc" "${top}/core/util/*.cc")
list(FILTER sources EXCLUDE REGEX "/aten_ops/") # for training
add_library(kernels STATIC ${sources})
target_precompile_headers(kernels PRIVATE
  <core/framework/op_kernel.h> <core/framework/tensorprotoutils.h> <core/platform/threadpool.h>
  <core/providers/common.h> <core/util/math_cpuonly.h>)

file(GLOB_RECURSE sources "${top}/core/common/*.cc" "${top}/core/framework/*.cc")
file(GLOB more "${top}/core/platform/*.cc" "${top}/core/platform/logging/*.cc" "${top}/core/platform/posix/*.cc")
add_library(framework STATIC ${sources} ${more})
target_precompile_headers(framework REUSE_FROM kernels)

# What reads a model and rewrites its graph. It runs once for each session, so it is optimised less.
file(GLOB_RECURSE sources "${top}/core/flatbuffers/*.cc" "${top}/core/graph/*.cc" "${top}/core/optimizer/*.cc")
list(FILTER sources EXCLUDE REGEX "/dml_ops/") # for Windows
file(GLOB more "${top}/core/providers/*.cc" "${top}/core/session/*.cc" "${top}/lora/*.cc")
add_library(loading STATIC ${sources} ${more})
target_compile_options(loading PRIVATE -O1)
target_precompile_headers(loading PRIVATE
  <core/framework/op_kernel.h> <core/framework/tensorprotoutils.h> <core/graph/graph_utils.h>
  <core/optimizer/graph_transformer.h> <core/optimizer/initializer.h> <core/optimizer/utils.h>)

# As upstream's, the library exports two functions. The first leads to all the rest of the C API.
set(exported OrtGetApiBase OrtSessionOptionsAppendExecutionProvider_CPU)
set_source_files_properties("${top}/core/session/onnxruntime_c_api.cc" "${top}/core/providers/cpu/cpu_provider_factory.cc"
  PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS -fvisibility=default)
file(WRITE "${CMAKE_BINARY_DIR}/exports.map" "VERS_${ORT_VERSION} { global: ${exported}; local: *; };\n")
file(CONFIGURE OUTPUT empty.cc CONTENT "")
add_library(onnxruntime SHARED "${CMAKE_BINARY_DIR}/empty.cc")
set_property(TARGET onnxruntime PROPERTY SOVERSION 1)
list(TRANSFORM exported PREPEND "LINKER:--require-defined=")
target_link_options(onnxruntime PRIVATE
  ${exported} "LINKER:--version-script=${CMAKE_BINARY_DIR}/exports.map" LINKER:--no-undefined,--gc-sections)
target_link_libraries(onnxruntime PRIVATE
  -Wl,--start-group loading framework kernels mlas -Wl,--end-group
  "${deps}/onnxruntime_onnx/lib/libonnx.a" "${deps}/onnxruntime_protobuf/lib/libprotobuf-lite.a"
  "${deps}/flatbuffers/lib/libflatbuffers.a" re2 absl::flat_hash_map absl::inlined_vector -pthread dl)

install(TARGETS onnxruntime)
file(GLOB headers "${api}/core/session/onnxruntime_*.h")
install(FILES ${headers} "${api}/core/providers/cpu/cpu_provider_factory.h" TYPE INCLUDE)
