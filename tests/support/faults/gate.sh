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

if [[ $tool = head && $(/usr/bin/readlink /proc/$$/fd/1) = */.incoming/* ]]; then
    # The answer is the number of bytes after which the upload stops again.
    ask upload
    if [ -n "$answer" ] && [ "$answer" -lt "$2" ]; then
        /usr/bin/head -c "$answer"
        set -- -c $(($2 - answer))
        ask mid-upload
    fi
else
    ask "$tool $*"
fi
exec "/usr/bin/$tool" "$@"
