#!/usr/bin/env bash
# emulate.sh PROGRAM ARGUMENT...: run a program that was built for the target, on the toolchain's own libraries.
set -euo pipefail
[ "$(dpkg --print-architecture)" != "$ARCHITECTURE" ] || exec "$@"

folder_of() {
    dirname "$(realpath "$("$CXX" -print-file-name="$1")")"
}
libc=$(folder_of libc.so.6)
loaders=("$libc"/ld-linux*.so.3)
exec "$(command -v qemu-arm-static || command -v qemu-arm)" \
    "${loaders[0]}" --library-path "$BUILD:$libc:$(folder_of libstdc++.so.6):$(folder_of libgcc_s.so.1)" "$@"
