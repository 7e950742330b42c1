#!/usr/bin/env bash
# precompile.sh FOLDER PLACE SOURCE COMPILER FLAG...: precompile FOLDER/preamble, with which SOURCE starts.
# Meanwhile the preamble stands in the place of the build's copy of SOURCE, so that it finds the very same headers.
set -euo pipefail
folder=$1 source=$3
cd "$2"
shift 3
mv "$source" "$folder/whole"
trap 'mv "$folder/whole" "$source"' EXIT

# The source will include these headers again, which must then add nothing.
cp "$folder/twice" "$source"
twice=$("$@" -w -E -P "$source" | b2sum)
cp "$folder/preamble" "$source"
once=$("$@" -w -E -P -H "$source" 2>"$folder/included" | b2sum)
[ "$once" = "$twice" ]

sed -En 's/^\.+ //p' "$folder/included" | sort -u | xargs -rd '\n' b2sum -- >"$folder/new_sums"
"$@" -w -c -MD -MF /dev/null -x c++-header "$source" -o "$folder/headers.gch"
: >"$folder/headers" # GCC reads this if it cannot use the other
mv "$folder/new_sums" "$folder/sums"
