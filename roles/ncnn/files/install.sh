#!/usr/bin/env bash
set -euo pipefail
cd "$PREFIX"

# ncnn's threads are OpenMP's, whose library a minimal board lacks.
install -m 644 "$("$CXX" -print-file-name=libgomp.so.1)" lib/libgomp.so.1

# The stack has a pkg-config file of this name. With the links, it serves both <ncnn/net.h> and "net.h".
rm -r lib/pkgconfig
cd include
ln -s ncnn/*.h .
