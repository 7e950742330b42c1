#!/bin/bash
# Gather what the guide ships. Upstream's install step leaves out the tests and what they load.
set -euo pipefail
tests=src/backends/backendsCommon/test
mkdir -p "$PREFIX/lib" "$PREFIX/boost"

cp -a include samples/SimpleSample.cpp "$PREFIX"
cd "$BUILD"
cp -a UnitTests samples/SimpleSample "$PREFIX"
find . -name 'lib*.so*' -not -path "./$tests/*" -exec cp -a -t "$PREFIX/lib" {} +
cp -a --parents src/backends/dynamic/reference/Arm_CpuRef_backend.so \
    "$tests"/{testSharedObject,testDynamicBackend,backendsTestPath*} "$PREFIX"
find "$PREFIX" -type f -executable \( -name '*.so*' -o -name UnitTests -o -name SimpleSample \) -exec "$TRIPLET-strip" {} +

# Of Boost's 14,000 headers, ship those that Arm NN's public ones need.
cd "$DEPS/boost"
echo '#include <boost/version.hpp>' |
    sed -n '/^#include <boost\//p' - "$SOURCE"/include/{*,*/*}/*.hpp |
    "$CXX" -M -x c++ -Iinclude - | grep -oE 'include/boost/\S+' | sort -u | xargs cp --parents -t "$PREFIX/boost"
