#!/usr/bin/env bash
# bazel.sh ARGUMENT...: build a Bazel project, and leave what it made in $BUILD.
set -euo pipefail
if ! command -v bazel >/dev/null; then
    echo "error: the builder has no bazel on its PATH. Install the release that the project asks for"
    exit 1
fi

cp -r "$TOOLCHAIN/bazel" crossfleet_toolchain
[ -z "$OPTION_SDK" ] || cp -al "$DEPS/$OPTION_SDK/." crossfleet_sdk
# A module sees only what it depends on. This name reaches the copy that Bazel's own tools have brought.
if [ -f MODULE.bazel ] && [[ $(bazel --version) =~ \ ([7-9]|[1-9][0-9])\. ]]; then
    sed -i 's/"@platforms/"@@platforms/g' crossfleet_toolchain/BUILD.bazel
fi

mkdir -p "$CACHE/bazel/disk"
touch "$CACHE/bazel/disk" # pruning spares what was used last
bazel --batch --output_user_root="$CACHE/bazel" --output_base="$HOME/bazel" build \
    --incompatible_enable_cc_toolchain_resolution --extra_toolchains=//crossfleet_toolchain:toolchain \
    --platforms=//crossfleet_toolchain:platform --compilation_mode=opt --jobs="$JOBS" --curses=no --color=no \
    --copt=-g --copt=-funwind-tables --linkopt=-Wl,--build-id --strip=never \
    --disk_cache="$CACHE/bazel/disk" --repository_cache="$CACHE/bazel/downloads" --symlink_prefix="$HOME/link-" \
    "$@"

tar -C "$HOME/link-bin" --create --dereference --mode=u+w --exclude='*.runfiles' --exclude=_objs . |
    tar -C "$BUILD" --extract --touch
