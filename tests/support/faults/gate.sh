#!/bin/bash
# Stands in for each of a board's tools: it tells the trial that the tool is about to run, and waits for leave.
tool=${0##*/}
read -r port </etc/gate-port

ask() {
    exec 3<>"/dev/tcp/127.0.0.1/$port"
    printf '%.200s\n' "${1//$'\n'/ }" >&3
    read -r answer <&3
    exec 3<&-
}

ask "$tool $*"
if [ -n "$answer" ]; then
    # This is an upload. Stop again after that many bytes.
    /usr/bin/head -c "$answer"
    ask "mid-upload"
fi
exec "/usr/bin/$tool" "$@"
