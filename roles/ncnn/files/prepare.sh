#!/usr/bin/env bash
set -euo pipefail

# ncnn takes its version from the day of the build. A source distribution says which release it is.
if [ -f PKG-INFO ]; then
    release=$(sed -n 's/^Version: 1\.0\.//p' PKG-INFO)
    sed -i "1i set(NCNN_VERSION $release)" CMakeLists.txt
fi

# It reads the CPU's features from /proc/self/auxv. That file may be closed to a program, and QEMU garbles it for one
# that is started through the loader. Either way ncnn would quietly use its slowest kernels.
sed -i -e '1i #include <sys/auxv.h>' -e 's/hwcap = get_elf_hwcap_from_proc_self_auxv(type);/hwcap = getauxval(type);/' src/cpu.cpp
