#!/bin/sh
[ -z "${VERBOSE-}" ] || exit 1 # a project may have its own meaning for that
./diary | grep entries
