#!/bin/sh
# Install g++ and pkg-config. One retired source among the board's is no failure, if the others have the packages.
export DEBIAN_FRONTEND=noninteractive LC_ALL=C
apt-get update --quiet </dev/null
if ! apt-get install --quiet --yes --no-install-recommends g++ pkg-config </dev/null; then
    echo "apt could not install g++. Check the board's clock, which says $(date), and whether its release has moved" \
        "to an archive. Or leave crossfleet_bootstrap_compiler off: a board needs no compiler to run a release." >&2
    exit 1
fi
