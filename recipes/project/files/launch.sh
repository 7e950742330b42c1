#!/bin/sh
# Runs @PROGRAM@ with its release's libraries. A link to this file works from anywhere.
set -eu
launcher=$(readlink -f -- "$0")
export CROSSFLEET_DATA="${CROSSFLEET_DATA:-$HOME/crossfleet/@APP@/data}"
export CROSSFLEET_CONFIG="${CROSSFLEET_CONFIG:-$HOME/crossfleet/@APP@/config}"
[ -d "$CROSSFLEET_DATA" ] || mkdir -p "$CROSSFLEET_DATA"
CROSSFLEET_RELEASE=${launcher%/bin/*}
# shellcheck source=/dev/null
. "$CROSSFLEET_RELEASE/.crossfleet/start.sh"
start "$CROSSFLEET_RELEASE/@PROGRAM@" "$@"
