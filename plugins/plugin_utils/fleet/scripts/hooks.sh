# Goes before the scripts that run hooks. They set `stack`, `seconds`, and `job`, whose folder `hooks` has the commands.

run_hook() {
    export CROSSFLEET_STACK="$stack" CROSSFLEET_DATA="$root/$stack/data"
    export CROSSFLEET_RELEASE="${2:+$root/$stack/releases/${2%-*}}" CROSSFLEET_PREVIOUS="${3:+$root/$stack/releases/${3%-*}}"
    # The hook is read from its file, so that no command line shows it.
    set -- "$2" "$(command -v timeout)" -k 5 "$seconds" /bin/sh -c "hook=\$1; shift; . \"\$hook\"" "$1" "$job/hooks/$1"
    (cd && use_the_boards_locale && use_settings "$stack" "$1" && shift && exec "$@") </dev/null
}

# hook NAME REVISION PREVIOUS. The log gets the end of its output.
hook() {
    failure="$1 127"
    [ -d "$job" ] || return 1 # the system may empty a folder in memory at logout
    [ -f "$job/hooks/$1" ] || return 0
    echo "[$1]" || :
    read_uptime
    deadline=$((now + seconds))
    capture 'tail -c 16384' run_hook "$@" 5>&1
    read_uptime
    failure="$1 $rc"
    case $rc in 124 | 137) [ "$now" -lt "$deadline" ] || failure="$1 timeout" ;; esac
    [ "$rc" = 0 ]
}

# check_health REVISION PREVIOUS: run that hook, and note which command the revision has passed.
check_health() {
    hook health_check "$@" || return 1
    [ -f "$job/hooks/health_check" ] || return 0
    point healthy "$1:$(sha256sum <"$job/hooks/health_check" | cut -b 1-16)"
}
