#!/usr/bin/env bash
# precompile.sh FOLDER PLACE SOURCE COMPILER FLAG...: precompile FOLDER/preamble, with which SOURCE starts.
# Meanwhile the preamble stands in the place of the build's copy of SOURCE, so that it finds the very same headers.
set -euo pipefail
folder=$1 source=$3
cd "$2"
shift 3
mv "$source" "$folder/whole"
trap 'mv "$folder/whole" "$source"' EXIT

# preprocess FILE COMPILER FLAG...: print the text and the macros that the compiler gets from that file.
preprocess() {
    cp "$1" "$source"
    shift
    "$@" -w -E -P -H "$source" 2>"$folder/included" | grep -a '[^[:space:]]' || :
    "$@" -w -E -dM "$source" | sort
}

# The source will include these headers again, which must then change nothing.
twice=$(preprocess "$folder/twice" "$@" | b2sum)
preprocess "$folder/preamble" "$@" >"$folder/text"
[ "$(b2sum <"$folder/text")" = "$twice" ]

sed -En 's/^\.+ //p' "$folder/included" | sort -u | xargs -rd '\n' b2sum -- >"$folder/new_sums"
"$@" -w -c -MD -MF /dev/null -x c++-header "$source" -o "$folder/headers.gch"
: >"$folder/headers" # GCC reads this if it cannot use the other
