#!/usr/bin/env bash
# Copy the loader and the C and C++ libraries, for boards whose own are older or do not agree with them.
set -euo pipefail
mkdir -p "$PREFIX/runtime" "$PREFIX/licenses"
libc=$(dirname "$("$CC" -print-file-name=libc.so.6)")

# They are Debian's, whose packages are the source. A user's own toolchain has none, and gives its own.
shopt -s nullglob
debians=("$SOURCE"/{,usr/}lib/"$TRIPLET"/)
toolchains() { "$CXX" -print-file-name="$1"; }
folder_of() {
    local folder
    for folder in "${debians[@]}"; do
        [ ! -e "$folder/$1" ] || { echo "$folder" && return; }
    done
    [ -z "$(ls "$SOURCE")" ] || { echo "error: Debian's packages lack $1" >&2 && return 1; }
    dirname "$(toolchains "$1")"
}
carried_libc=$(folder_of libc.so.6)
libgcc=$(folder_of libgcc_s.so.1)
libatomic=$(folder_of libatomic.so.1)
libstdcxx=$(folder_of libstdc++.so.6)

# The stubs are for programs linked on the board, and the NSS modules use libc's private symbols.
# Of those and libatomic, a vendor's toolchain may lack some.
cp -L "$carried_libc"/{ld-linux*.so.*,lib{anl,c,dl,m,pthread,resolv,rt,util}.so.?,libnss_{compat,dns,files}.so.?} \
    "$libgcc/libgcc_s.so.1" "$libatomic"/libatomic.so.? "$libstdcxx/libstdc++.so.6" "$PREFIX/runtime"

# Raspberry Pi OS has every program preload a hard-float library, of which a soft-float loader would complain each time.
if [ "$ARCHITECTURE" = armel ]; then
    LC_ALL=C sed -i 's|/etc/ld\.so\.preload|/etc/ld.sf.preload|' "$PREFIX"/runtime/ld-linux*.so.*
fi

read -ra flags <<<"$TARGET_FLAGS"

# For a board that is new enough, but whose C++ library lays out a shared_ptr in another way: ours alone. That board's
# own headers may be newer than our library, so a stack that can be compiled against brings those too.
mkdir -p "$PREFIX/for-compiling/runtime"
if [ "$ARCHITECTURE" = armhf ]; then
    mkdir "$PREFIX/runtime/c++" "$PREFIX/for-compiling/runtime/c++"
    ln -s ../libstdc++.so.6 "$PREFIX/runtime/c++"
    ln -s libstdc++.so.6 "$PREFIX/for-compiling/runtime/c++/libstdc++.so"
    "$CXX" "${flags[@]}" -E -Wp,-v -xc++ /dev/null -o /dev/null 2>&1 | sed -n 's#^ \(/.*/c++/.*\)#\1#p' |
        while IFS= read -r folder; do
            cp -rL "$folder/." "$PREFIX/for-compiling/runtime/c++/include"
        done
fi

# A program that names a symbol of the newest version in each of the toolchain's libraries, and so starts only where the
# board's own are as new. It is compiled with the target's flags, and so tells the manifest what CPU they ask for.
newest_symbol() {
    "$TRIPLET-nm" --dynamic --defined-only "$(toolchains "$1")" |
        sed -n "s/.* [TW] \(.*\)@@$2_\([0-9.]*\)$/\2 \1/p" | sort --version-sort | tail -n 1 | cut -d ' ' -f 2
}
for pair in libc.so.6:GLIBC libm.so.6:GLIBC libgcc_s.so.1:GCC libstdc++.so.6:GLIBCXX libstdc++.so.6:CXXABI; do
    symbol=$(newest_symbol "${pair%:*}" "${pair#*:}")
    echo "extern void $symbol(void); void (*needs_$symbol)(void) = $symbol;"
done >versions.c
# Not -lstdc++: on Ubuntu the compiler's own copy of that library can be a release older than the toolchain's.
"$CC" "${flags[@]}" -s -w -fno-builtin -fPIC -pie versions.c "$RECIPE/lock_policy.cpp" -Wl,-z,max-page-size=65536 \
    "$(toolchains libstdc++.so.6)" "$(toolchains libgcc_s.so.1)" -lm -o "$PREFIX/runtime/board-is-new-enough"

# Vendors' toolchains have no one place for these texts, so the builder's own copies stand for theirs.
variant=
[[ $(realpath "$libc") != /usr/$TRIPLET/* ]] || variant=-$ARCHITECTURE-cross
cp "/usr/share/doc/libc6$variant/copyright" "$PREFIX/licenses/glibc"
cp "/usr/share/doc/libstdc++6$variant/copyright" "$PREFIX/licenses/gcc"
cp /usr/share/common-licenses/{LGPL-2.1,GPL-3} "$PREFIX/licenses"
