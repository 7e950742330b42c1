#!/bin/sh
# The check that each program finds its libraries, and each script that has a launcher its interpreter.
set -eu
# shellcheck source=/dev/null
. "$CROSSFLEET_RELEASE/.crossfleet/start.sh"
cd "$CROSSFLEET_RELEASE"

# list_libraries PROGRAM VARIABLE=VALUE...: start it as its launcher does. The loader lists them, and runs none of its code.
list_libraries() {
    program=$CROSSFLEET_RELEASE/$1
    shift
    env LD_TRACE_LOADED_OBJECTS=1 LD_WARN=1 "$@" "$program" 2>&1
}

# A library may name a function that nothing has and that it never calls. That is no fault, unless it is the C library's.
check_program() {
    said=$(list_libraries "$1" LD_BIND_NOW=1) || { printf '%s\n' "$said" && return 1; }
    case $said in
    *'not found'* | *'undefined symbol'* | *'not defined'*) ;;
    *) printf '%s\n' "$said" && return ;;
    esac
    ! printf '%s\n' "$said" | grep -F -e 'not found' -e GLIBC_PRIVATE -e "($CROSSFLEET_RELEASE/$1)" || return 1
    ! list_libraries "$1" | grep -e 'undefined symbol' -e 'not defined'
}

if is_ready; then
    tr '\0' '\n' <.crossfleet/linked | while IFS= read -r name; do
        check_program "$name" || { echo "${name##*/} cannot start." && exit 1; }
    done
else
    echo "The path of this release is too long to write into its programs. They start through the loader."
    xargs -0r printf '%s would not find its files. Use a login whose home has a path of at most 57 bytes.\n' <.crossfleet/located
    [ ! -s .crossfleet/located ] || exit 1
    xargs -0r -I {} bin/crossfleet-run --list "$CROSSFLEET_RELEASE/{}" <.crossfleet/linked
fi

while IFS= read -r script; do
    read -r line <"$script"
    # shellcheck disable=SC2086
    set -- ${line#??}
    [ "${1##*/}" != env ] || shift
    [ "${1:-}" != -S ] || shift
    command -v "$1" >/dev/null || { echo "${script##*/} needs $1. Install that on the board."; exit 1; }
done <.crossfleet/scripts
