#!/bin/sh
# Runs @PROGRAM@ with its release's libraries. A link to this file works from anywhere.
set -eu
launcher=$(readlink -f -- "$0")
CROSSFLEET_RELEASE=${launcher%/bin/*}
# shellcheck source=/dev/null
. "$CROSSFLEET_RELEASE/.crossfleet/start.sh"
find_folders @APP@
start "$CROSSFLEET_RELEASE/@PROGRAM@" "$@"
