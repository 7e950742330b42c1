#!/bin/bash
# Copy the toolchain's loader and C and C++ libraries, for boards whose own are older.
set -euo pipefail
mkdir -p "$PREFIX/runtime" "$PREFIX/licenses"
libc=$(dirname "$("$CC" -print-file-name=libc.so.6)")

# The stubs are for programs linked on the board, and the NSS modules use libc's private symbols.
# Of those and libatomic, a vendor's toolchain may lack some.
shopt -s nullglob
cp -L "$libc"/ld-linux*.so.* "$libc"/lib{anl,c,dl,m,pthread,resolv,rt,util}.so.? "$libc"/libnss_{compat,dns,files}.so.? \
    "$("$CC" -print-file-name=libgcc_s.so.1)" "$(dirname "$("$CC" -print-file-name=libatomic.so.1)")"/libatomic.so.? \
    "$("$CXX" -print-file-name=libstdc++.so.6)" "$PREFIX/runtime"

# A program that does nothing, but names a symbol of the newest version in each of those
# libraries. It starts only where the board's own are as new.
newest_symbol() {
    "$TRIPLET-nm" --dynamic --defined-only "$PREFIX/runtime/$1" |
        sed -n "s/.* [TW] \(.*\)@@$2_\([0-9.]*\)$/\2 \1/p" | sort --version-sort | tail -n 1 | cut -d ' ' -f 2
}
{
    echo 'int main(void) { return 0; }'
    for pair in libc.so.6:GLIBC libm.so.6:GLIBC libgcc_s.so.1:GCC libstdc++.so.6:GLIBCXX libstdc++.so.6:CXXABI; do
        symbol=$(newest_symbol "${pair%:*}" "${pair#*:}")
        echo "extern void $symbol(void); void (*needs_$symbol)(void) = $symbol;"
    done
} >probe.c
"$CC" -s -w -fno-builtin probe.c -Wl,-z,max-page-size=65536 -lstdc++ -lm -lgcc_s -o "$PREFIX/runtime/board-is-new-enough"

# Vendors' toolchains have no one place for these texts, so the builder's own copies stand for theirs.
variant=
[[ $(realpath "$libc") != /usr/$TRIPLET/* ]] || variant=-$ARCHITECTURE-cross
cp "/usr/share/doc/libc6$variant/copyright" "$PREFIX/licenses/glibc"
cp "/usr/share/doc/libstdc++6$variant/copyright" "$PREFIX/licenses/gcc"
cp /usr/share/common-licenses/{LGPL-2.1,GPL-3} "$PREFIX/licenses"
