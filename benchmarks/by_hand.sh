#!/bin/bash
# One step of Arm's guide, as a person types it: by_hand.sh FOLDER STEP
#
# FOLDER holds the unpacked sources. The departures from the guide are those without
# which these versions do not build: protobuf is built by CMake, Compute Library is
# Debian's binary, bison makes b2's grammar, and Arm NN loses -Werror.
set -euo pipefail

work=$1
jobs=$(nproc)
triplet=arm-linux-gnueabihf
export CCACHE_DISABLE=1

boost() {
    cd "$work/boost/tools/build"
    (cd src/engine && bison --yacc --defines=jamgram.hpp --output=jamgram.cpp jamgram.y)
    ./bootstrap.sh
    cd "$work/boost"
    echo "using gcc : arm : $triplet-g++ ;" >project-config.jam
    tools/build/b2 headers
    tools/build/b2 -j"$jobs" --prefix="$work/boost-install" toolset=gcc-arm link=static \
        cxxflags=-fPIC --with-system --with-filesystem --with-test --with-log --with-program_options install
}

protobuf() {
    local build=$work/$1
    shift
    cmake -S "$work/protobuf/cmake" -B "$build" -DCMAKE_BUILD_TYPE=Release \
        -DCMAKE_INSTALL_PREFIX="$build-install" -Dprotobuf_BUILD_TESTS=OFF \
        -Dprotobuf_WITH_ZLIB=OFF "$@"
    make -C "$build" -j"$jobs" install
}

protobuf_host() {
    protobuf protobuf-host
}

protobuf_board() {
    protobuf protobuf-board -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_C_COMPILER=$triplet-gcc \
        -DCMAKE_CXX_COMPILER=$triplet-g++ -DBUILD_SHARED_LIBS=ON -Dprotobuf_BUILD_PROTOC_BINARIES=OFF
}

tensorflow_protos() {
    local protoc=$work/protobuf-host-install/bin/protoc
    cd "$work/tensorflow"
    mkdir -p "$work/protos"
    "$protoc" --descriptor_set_out=/dev/null --dependency_out="$work/protos.d" \
        tensorflow/core/framework/graph.proto
    grep -o 'tensorflow/[a-z_/]*\.proto' "$work/protos.d" | xargs "$protoc" --cpp_out="$work/protos"
}

armnn() {
    local acl=$work/compute_library/usr
    sed -i 's/ -Werror//' "$work/armnn/cmake/GlobalConfig.cmake"
    cmake -S "$work/armnn" -B "$work/armnn-build" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON \
        -DCMAKE_C_COMPILER=$triplet-gcc -DCMAKE_CXX_COMPILER=$triplet-g++ -DUSE_CCACHE=OFF \
        -DCMAKE_CXX_FLAGS="-mfpu=neon -D_FILE_OFFSET_BITS=64" \
        -DARMCOMPUTE_ROOT="$acl/include/$triplet" -DHALF_INCLUDE="$acl/include/$triplet" \
        -DARMCOMPUTE_LIBRARIES="$acl/lib/$triplet/libarm_compute.so;$acl/lib/$triplet/libarm_compute_core.so" \
        -DCXXOPTS_INCLUDE="$work/armnn/third-party" -DGHC_INCLUDE="$work/armnn/third-party" \
        -DBOOST_ROOT="$work/boost-install" -DBoost_NO_SYSTEM_PATHS=ON -DBoost_NO_BOOST_CMAKE=ON \
        -DTF_GENERATED_SOURCES="$work/protos" -DPROTOBUF_ROOT="$work/protobuf-board-install" \
        -DBUILD_TF_PARSER=1 -DARMCOMPUTENEON=1 -DARMNNREF=1
    make -C "$work/armnn-build" -j"$jobs"
}

"$2"
