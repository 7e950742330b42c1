#!/usr/bin/env bash
# ncnn takes its version from the day of the build. A source distribution says which release it is.
set -euo pipefail
if [ -f PKG-INFO ]; then
    release=$(sed -n 's/^Version: 1\.0\.//p' PKG-INFO)
    sed -i "1i set(NCNN_VERSION $release)" CMakeLists.txt
fi
