#!/usr/bin/env bash
# bazel.sh ARGUMENT...: build a Bazel project, and leave what it made in $BUILD.
set -euo pipefail
if ! command -v bazel >/dev/null; then
    echo "error: the builder has no bazel on its PATH. Install the release that the project asks for"
    exit 1
fi

rm -rf crossfleet_toolchain crossfleet_sdk # of an earlier build under the playbook dev
cp -r "$TOOLCHAIN/bazel" crossfleet_toolchain
[ -z "${OPTION_SDK:-}" ] || cp -al "$DEPS/$OPTION_SDK/." crossfleet_sdk
if [ -f MODULE.bazel ]; then
    case $(bazel --version) in
    *' '[1-5].*) touch WORKSPACE ;; # it knows no modules, and so builds only a project that needs none
    *' '6.*) touch WORKSPACE && set -- --enable_bzlmod "$@" ;&
    # A module sees only what it depends on. This name reaches the copy that Bazel's own tools have brought.
    *) sed -i 's/"@platforms/"@@platforms/g' crossfleet_toolchain/BUILD.bazel ;;
    esac
fi

rm -rf "$TMPDIR/bazel/action_cache" # under dev it may miss a header, as config.bzl says. The disk cache does not
mkdir -p "$CACHE/bazel/disk"
touch "$CACHE/bazel/disk" # pruning spares what was used last
# Bazel does not hash a compiler outside the workspace, so each action is given its hash.
bazel --batch --nohome_rc --output_user_root="$CACHE/bazel" --output_base="$TMPDIR/bazel" build \
    --incompatible_enable_cc_toolchain_resolution --extra_toolchains=//crossfleet_toolchain:toolchain \
    --platforms=//crossfleet_toolchain:platform --compilation_mode=opt --jobs="$JOBS" --curses=no --color=no \
    --copt=-g --copt=-funwind-tables --linkopt=-Wl,--build-id --strip=never --action_env="CROSSFLEET_COMPILER=$COMPILER_HASH" \
    --disk_cache="$CACHE/bazel/disk" --repository_cache="$CACHE/bazel/downloads" --symlink_prefix="$TMPDIR/link-" \
    "$@"

tar -C "$TMPDIR/link-bin" --create --dereference --mode=u+w --exclude='*.runfiles' --exclude=_objs . |
    tar -C "$BUILD" --extract --touch
