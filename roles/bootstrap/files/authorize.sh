#!/bin/sh
# Add a public key to the login's authorized_keys, unless it is there: authorize.sh look|change KEY
set -eu
mode=$1
key=$2
file=$HOME/.ssh/authorized_keys

# The same key may be there with options, or with another comment.
if [ -f "$file" ] && grep -v '^[[:space:]]*#' "$file" | grep -qF "$(printf '%s\n' "$key" | cut -d ' ' -f 2)"; then
    exit 0
fi

if [ "$mode" = change ]; then
    umask 077
    mkdir -p "$HOME/.ssh"
    if [ -s "$file" ] && [ -n "$(tail -c 1 "$file")" ]; then
        echo >>"$file"
    fi
    printf '%s\n' "$key" >>"$file"
    chmod go-w "$HOME/.ssh" "$file"
fi
echo "crossfleet: key was missing"
