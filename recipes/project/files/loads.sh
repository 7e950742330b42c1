#!/bin/sh
# The check that each program finds its libraries, and each script that has a launcher its interpreter.
set -eu
# shellcheck source=/dev/null
. "$CROSSFLEET_RELEASE/.crossfleet/start.sh"
cd "$CROSSFLEET_RELEASE"
if ! is_ready; then
    echo "The path of this release is too long to write into its programs. They start through the loader."
    xargs -0r printf '%s would not find its files. Use a login whose home has a path of at most 40 bytes.\n' <.crossfleet/located
    [ ! -s .crossfleet/located ] || exit 1
fi
xargs -0r -I {} bin/crossfleet-run --list "$CROSSFLEET_RELEASE/{}" <.crossfleet/linked

while IFS= read -r script; do
    read -r line <"$script"
    # shellcheck disable=SC2086
    set -- ${line#??}
    [ "${1##*/}" != env ] || shift
    [ "${1:-}" != -S ] || shift
    command -v "$1" >/dev/null || { echo "${script##*/} needs $1. Install that on the board."; exit 1; }
done <.crossfleet/scripts
