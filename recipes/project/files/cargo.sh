#!/usr/bin/env bash
# Stands for cargo in a project's build.
cargo=() variables=()
# @SETTINGS@
set -eu
export "${variables[@]}"
[ "${1-}" != +stable ] || shift

place=() output=${CARGO_TARGET_DIR-} before=''
for word in "$@"; do
    case $before$word in
    --manifest-path=*) place=("$before$word") ;;
    --target-dir=*) output=${word#--target-dir=} ;;
    esac
    case $word in
    --manifest-path | --target-dir) before=$word= ;;
    *) before='' ;;
    esac
done
workspace=$("${cargo[@]}" locate-project --workspace --message-format=plain "${place[@]}" 2>/dev/null) || workspace=''
workspace=${workspace%/*}
[ ! -f "$workspace/Cargo.lock" ] || cargo+=(--locked)
"${cargo[@]}" "$@"

# A Makefile looks for the results where a build on the board leaves them.
output=${output:-$workspace/target}
for profile in "$output/$CARGO_BUILD_TARGET"/*/; do
    [ -d "$profile" ] || continue
    name=$(basename "$profile")
    mkdir -p "$output/$name"
    find "$profile" -maxdepth 1 -type f ! -name '.*' ! -name '*.d' -exec cp -f -l -t "$output/$name" {} +
done
