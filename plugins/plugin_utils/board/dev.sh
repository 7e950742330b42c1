# The board's side of the playbook dev. dev/session.py is the controller's.
#
# ~/crossfleet/.dev/STACK/
#   release/             the build that is being worked on. Nothing leads to it from STACK
#   data/                its own data folder
#   lock                 held until a session has ended, and the services are back
#   session/settings/    its config, its environment and its command
#   session/waiting      since which second of uptime the board has waited for the controller, if it waits
#   session/program      the process group of the running program
#   session/services     the live services that the session has stopped
dev_silence_seconds=30

name_dev_folders() {
    stack=$1 dev=$root/.dev/$1 job=$root/.dev/$1/session
}

# develop MARK CONTROLLER STACK: do what each line of the input asks for, until that ends.
develop() {
    mark=$1 controller=$2 program_text='' state=dev running=''
    name_dev_folders "$3"
    mkdir -p "$dev/release" "$dev/data"
    cd "$dev"
    exec 6>lock
    flock -w 5 6 || { section taken; exit 0; }
    remove "$job"
    mkdir -m 700 "$job"
    : >"$job/waiting"
    guard_session $$ </dev/null &

    read_live "$stack"
    managers=
    if has_service "$stack" "$live"; then
        hold_live_services
        managers=$(user_systemctl show-environment)
    fi
    describe_dev_release
    section ready

    while note_waiting && read -r request number; do
        : >"$job/waiting"
        case $request in
        alive) [ ! -e "$job/services" ] || { hold_lock && pause; } ;;
        piece) note_waiting && head -c "$number" >>"$job/payload" ;;
        drop) head -c "$number" | (cd release && xargs -0r rm -rf --) ;;
        unpack) unpack_dev_payload ;;
        stop) stop_dev_program ;;
        start) start_dev_program "$number" ;;
        esac
    done
}

# The release's path never changes, so state.sh must be told to look at its seeds again.
unpack_dev_payload() {
    tar -xf "$job/payload"
    : >"$job/payload"
    [ ! -f data/.seeded ] || sed -i '1s/.*/#/' data/.seeded
}

note_waiting() {
    read_uptime
    echo "$now" >"$job/waiting"
}

# The board's lock keeps a deploy from starting them again meanwhile.
hold_live_services() {
    claim 60 ''
    pause
    for_services "$live" print_if_active >"$job/services"
    only_services=$(cat "$job/services")
    [ -n "$only_services" ] || return 0
    installed=
    add_installed_units
    print_dependents >"$job/dependents"
    for_services "$live" hold_service
}

print_if_active() {
    read_service
    ! is_among "$active" "active reloading activating" || printf '%s ' "$service"
}

describe_dev_release() (
    section place
    printf '%s' "$dev/release"
    cd release
    section entries
    find . -mindepth 1 -path ./.crossfleet/here -prune -o -printf '%y\0%m\0%P\0%l\0'
    section hashes
    find . -type f -exec sha256sum {} +
)

# Take the environment that the service has, but with this build's own folders.
as_the_dev_app() {
    if [ -n "$managers" ]; then
        forget_login
        export_lines "$managers"
    else
        use_the_boards_locale
    fi
    export CROSSFLEET_RELEASE="$dev/release" CROSSFLEET_DATA="$dev/data" CROSSFLEET_CONFIG="$job/settings/config"
    export CROSSFLEET_DEV=1 PYTHONUNBUFFERED=1 PATH="$dev/release/bin:$PATH"
    cd
    set -a
    . "$1"
    set +a
}

# start_dev_program NUMBER: timeout leads a process group, and kills it if that has not ended 5 s after a signal.
start_dev_program() {
    section "started $1"
    (
        # shellcheck disable=SC2016
        set -- /usr/bin/timeout -k 5 0 /bin/sh -c 'trap : TERM; /bin/sh "$1"; printf "\n%s %s\n" "$2" $?' \
            sh "$job/settings/command" "$mark ended"
        as_the_dev_app "$job/settings/environment"
        exec "$@"
    ) </dev/null 2>&1 6>&- &
    running=$!
    echo "$running" >"$job/program"
}

stop_dev_program() {
    [ -n "$running" ] || return 0
    kill "$running" 2>/dev/null || :
    wait "$running" 2>/dev/null || :
    kill -s KILL -- "-$running" 2>/dev/null || :
    running=
    : >"$job/program"
}

# guard_session PROCESS: once that has ended, or the controller is silent, put the board back as it was.
# Nothing that ends the session ends this.
guard_session() {
    trap '' HUP INT TERM PIPE
    set +e
    while [ -d "/proc/$1" ] && ! controller_is_silent; do
        sleep 1
    done
    [ ! -d "/proc/$1" ] || kill -s KILL "$1"
    end_dev_program
    if [ -e "$job/services" ]; then
        restore_services >"$job/log" 2>&1
        (hold_lock && write_lease none) >/dev/null
        cat "$job/log"
    fi
    remove "$job"
}

controller_is_silent() {
    read_uptime
    read -r since <"$job/waiting" && [ $((now - since)) -gt "$dev_silence_seconds" ]
}

# From any process: end the program that the session has started.
end_dev_program() {
    [ -s "$job/program" ] && read -r group <"$job/program" && kill "$group" 2>/dev/null || return 0
    for _ in 1 2 3 4 5 6; do
        [ ! -d "/proc/$group" ] || sleep 1
    done
    kill -s KILL -- "-$group" 2>/dev/null || :
}

restore_services() {
    read_live "$stack"
    read -r stopped_services <"$job/services"
    for only_services in $stopped_services; do
        if for_services "$live" start_service; then section "restored $only_services"; else section "unrestored $only_services"; fi
    done
    start_dependents
}

# debug_dev STACK PROGRAM ARGUMENT...: become gdbserver for a file of the session's build, in place of its running copy.
debug_dev() {
    name_dev_folders "$1"
    [ -f "$job/settings/environment" ] || { echo "The playbook dev is not running for $1." >&2; exit 1; }
    end_dev_program
    debugged=$dev/release/$2 managers=
    shift 2
    set -- "$debugged" "$@"
    as_the_dev_app "$job/settings/environment"
    # shellcheck source=/dev/null
    . "$CROSSFLEET_RELEASE/env.sh"
    SHELL=/bin/sh exec gdbserver - "$@"
}
