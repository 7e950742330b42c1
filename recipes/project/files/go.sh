#!/usr/bin/env bash
# Stands for go in a project's build. What the project sets itself holds, as it would on the board.
variables=() architecture='' arm_version='' c_inputs=''
# @SETTINGS@

export "${variables[@]}"
export GOARCH=${GOARCH:-$architecture} GOARM=${GOARM:-$arm_version} CGO_ENABLED=${CGO_ENABLED:-1}
export GOFLAGS="-trimpath -modcacherw ${GOFLAGS-}"
export CGO_CPPFLAGS="${CGO_CPPFLAGS-} -DCROSSFLEET_INPUTS_$c_inputs"
# patchelf damages a program that Go's own linker has made for the loader.
[ "$CGO_ENABLED" = 0 ] || export GO_EXTLINK_ENABLED=1
exec "$GOROOT/bin/go" "$@"
