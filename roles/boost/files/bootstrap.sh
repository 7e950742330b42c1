#!/bin/bash
# Build b2, and make a git-style tree look like a release: Debian's tarball is one.
set -euo pipefail

if [ ! -d boost ]; then
    for headers in libs/*/include/boost libs/numeric/*/include/boost; do
        cp -al "$headers" .
    done
    rm -r libs/*/include libs/numeric/*/include
fi

cd tools/build/src/engine
[ -e jamgram.cpp ] || bison --yacc --defines=jamgram.hpp --output=jamgram.cpp jamgram.y
# b2 runs for seconds, so optimising it costs more than it saves.
CXX=g++ CXXFLAGS=${TUNING:+-g0} ./build.sh gcc ${TUNING:+--debug}
