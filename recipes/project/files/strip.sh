#!/usr/bin/env bash
# Stands for strip in a project's build. It keeps each file as it was, for its debug symbols.
strip=() unstripped=''
# @SETTINGS@

for word in "$@"; do
    [ ! -f "$word" ] || cp -- "$word" "$(mktemp -p "$unstripped")"
done
exec "${strip[@]}" "$@"
