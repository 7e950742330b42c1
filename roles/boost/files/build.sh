#!/bin/bash
set -euo pipefail

libraries=(system filesystem test program_options)
properties=(toolset=gcc-arm link=static threading=multi variant=release "cxxflags=$CXXFLAGS")
if [ -n "$TUNING" ]; then
    # Only Arm NN's tests and tools call into these libraries.
    properties+=(optimization=off inlining=off)
else
    libraries+=(log)
fi

tools/build/src/engine/b2 -q -j"$JOBS" --user-config="$TOOLCHAIN/project-config.jam" --build-dir="$BUILD" \
    --stagedir="$PREFIX" --no-cmake-config "${libraries[@]/#/--with-}" "${properties[@]}" stage

mkdir "$PREFIX/include"
mv boost "$PREFIX/include"
