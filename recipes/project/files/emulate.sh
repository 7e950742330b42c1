#!/usr/bin/env bash
# Runs a program for the board in a plain cross build, for a build system that knows that it must ask.
emulator=() libraries=''
# @SETTINGS@

if [ ${#emulator[@]} = 0 ]; then
    LD_LIBRARY_PATH=$libraries exec "$@"
fi
exec "${emulator[@]}" -E "LD_LIBRARY_PATH=$libraries" "$@"
