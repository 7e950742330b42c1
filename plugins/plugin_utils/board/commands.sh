# Running what a user has written: a hook, a command or a debugged program. Each gets the app's environment.

# capture FILTER COMMAND...: pass all that the command prints through the filter to descriptor 5, and set `rc`.
# A daemon that it leaves behind would keep the filter waiting. So a relay stands between them, which is ended
# 5 s after the command, and what the daemon prints from then on is dropped.
capture() {
    filter=$1
    shift
    rc=$(
        {
            { rc=0 && { "$@" 2>&1 4>&- 5>&- || rc=$?; } && echo "ended $rc" >&4; } |
                { sh -c 'echo "relay $$" >&4 && exec cat -u' || { cat -u <&3 >/dev/null 3<&- 4>&- 5>&- & } 3<&0; } |
                sh -c "$filter" >&5 4>&-
        } 4>&1 8>&- 2>/dev/null | {
            while read -r what number; do
                case $what in
                ended) ended=$number ;;
                relay) relay=$number ;;
                esac
                [ -z "${ended:-}" ] || [ -z "${relay:-}" ] || break
            done
            timeout 5 cat -u || kill "$relay" 2>/dev/null || :
            echo "${ended:-1}"
        }
    )
}

# Drop every variable but those that a login and a service both start with.
forget_login() {
    for name in $(env | grep -aoE '^[A-Za-z_][A-Za-z0-9_]*='); do
        case ${name%=} in
        CROSSFLEET_* | HOME | PATH | PWD | USER) ;;
        *) unset "${name%=}" ;;
        esac
    done
}

# Neither our own locale nor the one that ssh has brought from the controller.
forget_locale() {
    unset LANG LANGUAGE LC_ALL LC_ADDRESS LC_COLLATE LC_CTYPE LC_IDENTIFICATION LC_MEASUREMENT LC_MESSAGES \
        LC_MONETARY LC_NAME LC_NUMERIC LC_PAPER LC_TELEPHONE LC_TIME
}

# Export each NAME=VALUE line of the text, in which a value may be quoted as systemd or /etc/default/locale do it.
export_lines() {
    while IFS='=' read -r name value; do
        case $name in
        '' | [0-9]* | *[!A-Za-z0-9_]*) continue ;;
        esac
        case $value in
        \$\'*\') value=${value#??} && value=$(printf %b "${value%?}") ;;
        \"*\" | \'*\') value=${value#?} && value=${value%?} ;;
        esac
        export "$name=$value"
    done <<END
$1
END
}

use_the_boards_locale() {
    forget_locale
    export_lines "$(grep -hs '^L' /etc/locale.conf /etc/default/locale || :)"
}

# use_settings STACK REVISION: this comes last, as the user's names may be any.
use_settings() {
    case $2 in
    *-*)
        export CROSSFLEET_CONFIG="$root/$1/settings/${2#*-}/config"
        [ ! -f "$root/$1/settings/${2#*-}/uses" ] || while read -r variable used used_revision; do
            export "$variable=$root/$used/releases/${used_revision%-*}"
        done <"$root/$1/settings/${2#*-}/uses"
        set -a
        . "$root/$1/settings/${2#*-}/environment"
        set +a
        ;;
    esac
}

# as_the_app STACK REVISION: take the environment that the service will have, or else the board's locale.
# One of our own stacks stays in the C locale, which every board has.
as_the_app() {
    if has_service "$1" "$2" && managers=$(user_systemctl show-environment 2>/dev/null); then
        forget_login
        export_lines "$managers"
    elif [ -e "$root/$1/releases/${2%-*}/bin/$1" ]; then
        use_the_boards_locale
    fi
    use_settings "$1" "$2"
}

# run_limited SECONDS STACK REVISION PATHS COMMAND NAME ARGUMENT...: run a command as the app, with PATHS before its PATH.
# The number of its process group goes to descriptor 6.
run_limited() {
    (
        limit=$1 app=$2 app_revision=$3 paths=$4
        shift 4
        set -- "$paths" "$(command -v timeout)" -k 5 "$limit" /bin/sh -c "$@"
        as_the_app "$app" "$app_revision" && PATH=$1$PATH && shift && exec "$@" 6>&- 7<&-
    ) <&7 &
    echo $! >&6
    ending=0
    wait $! 2>/dev/null || ending=$?
    # timeout leads a process group, which holds whatever the command left running.
    kill -s KILL -- "-$!" 2>/dev/null || :
    return "$ending"
}

# run_command SECONDS COMMAND STACK...: run a user's command in the home folder, and print the last megabyte of its output.
run_command() (
    seconds=$1 command=$2
    shift 2
    export CROSSFLEET_RELEASE="$root/$1/current"
    bins=
    for each; do
        bins=$bins$root/$each/current/bin:
    done
    read_live "$1"
    cd

    section output
    capture 'tail -c 1M' run_limited "$seconds" "$1" "$live" "$bins" "$command" /bin/sh 5>&1 6>/dev/null 7</dev/null
    section status
    echo "$rc"
)

# run_hook NAME COMMAND REVISION PREVIOUS. The command travels through a pipe, so that no command line shows it.
run_hook() {
    export CROSSFLEET_STACK="$stack" CROSSFLEET_DATA="$root/$stack/data"
    export CROSSFLEET_RELEASE="${3:+$root/$stack/releases/${3%-*}}" CROSSFLEET_PREVIOUS="${4:+$root/$stack/releases/${4%-*}}"
    printf %s "$2" | (
        # shellcheck disable=SC2016
        set -- "$3" "$(command -v timeout)" -k 5 "$hook_seconds" \
            /bin/sh -c 'hook() { eval "exec </dev/null; $(command -p cat)"; }; hook' "$1"
        cd && use_the_boards_locale && use_settings "$stack" "$1" && shift && exec "$@"
    )
}

# hook NAME COMMAND REVISION PREVIOUS: print the end of its output. If it fails, `failure` says how.
hook() {
    [ -n "$2" ] || return 0
    echo "[$1]" || :
    read_uptime
    deadline=$((now + hook_seconds))
    capture 'tail -c 16384' run_hook "$@" 5>&1
    failure="$1 $rc"
    ! has_timed_out || failure="$1 timeout"
    [ "$rc" = 0 ]
}

# Whether `rc` is that of timeout, and the `deadline` has come. A command may give that code by itself.
has_timed_out() {
    read_uptime
    is_among "$rc" "124 137" && [ "$now" -ge "$deadline" ]
}

# check_health REVISION PREVIOUS: run that hook, and note which command the revision has passed.
check_health() {
    [ -n "$health_check" ] || return 0
    hook health_check "$health_check" "$@" || return 1
    failure="health_check unnoted"
    point healthy "$1:$health_check_hash"
}

has_gdbserver() {
    ! command -v gdbserver >/dev/null || section found
}

# debug STACK PROGRAM ARGUMENT...: become gdbserver for a file of the live release, on standard input and output.
# With no arguments, one that is running is attached to.
debug() {
    stack=$1
    read_live "$stack"
    CROSSFLEET_RELEASE=$root/$stack/releases/${live%-*}
    debugged=$CROSSFLEET_RELEASE/$2
    shift 2
    for process in /proc/[0-9]*; do
        # shellcheck disable=SC3013
        if [ $# = 0 ] && [ "$process/exe" -ef "$debugged" ]; then
            exec gdbserver --attach - "${process#/proc/}"
        fi
    done

    cd
    set -- "$debugged" "$@"
    export CROSSFLEET_RELEASE CROSSFLEET_DATA="$root/$stack/data" CROSSFLEET_CONFIG="$root/$stack/config"
    as_the_app "$stack" "$live"
    # shellcheck source=/dev/null
    . "$CROSSFLEET_RELEASE/env.sh"
    SHELL=/bin/sh exec gdbserver - "$@"
}
