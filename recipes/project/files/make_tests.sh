#!/bin/sh
# Runs a Makefile's tests on a board, in the project's folder. make_tests.py says how.
set -eu
calls=${0%/*}
command -v make >/dev/null || { echo "The check needs make. Install that on the board."; exit 127; }

: >"$calls/now"
(cd "$calls/.." && find . -exec touch -h -r "$calls/now" {} + && xargs -0r touch -c -r "$calls/now" -d '-1 hour' <"$calls/outdated")

# configure has chosen the builder's.
command -v gawk >/dev/null || ln -sf "$(command -v awk)" "$calls/bin/gawk"
PATH=$calls/bin:$PATH make @ARGUMENTS@ || {
    status=$?
    find . -name test-suite.log -exec cat {} + # where Automake keeps what the failed tests have printed
    exit "$status"
}
