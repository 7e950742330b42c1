# Starting, watching and stopping the service of `stack`, in its folder.
# What fails says why on its output, and leaves two words for outcome.py in `failure`.

# systemd passes over what it does not understand, so ask before the unit is used.
unit_is_understood() {
    [ -e "${unit_file%/*}/review" ] || return 0
    mkdir -p "$job/runtime"
    # In the real runtime folder, an old systemd-analyze would take over the user manager's socket.
    ! XDG_RUNTIME_DIR=$job/runtime systemd-analyze --user verify "$unit_file" 2>&1 | grep -E "$unit:[0-9]+"
}

# can_start REVISION
can_start() {
    has_service "$stack" "$1" || return 0
    failure="service unusable"
    systemd_is_usable || return 1
    failure="service misunderstood"
    unit_is_understood
}

# enable_in FOLDER UNIT. A short link takes no block of the card.
enable_in() {
    [ ! -e "$1/default.target.wants/$2" ] || return 0
    target=$units/$2
    [ "$1" != "$units" ] || target=../$2
    mkdir -p "$1/default.target.wants" && ln -sfn "$target" "$1/default.target.wants/$2"
}

# Only the login may read the unit, as its arguments may be secret. A card with no room for a copy gets a hard link.
install_unit() {
    mkdir -p "$units" && rm -f "$units/$unit.new" || return 1
    # shellcheck disable=SC3013
    [ ! "$unit_file" -ef "$units/$unit" ] || return 0
    (umask 077 && put "$units/$unit" <"$unit_file") ||
        { ln -f "$unit_file" "$units/$unit.new" && mv -T "$units/$unit.new" "$units/$unit" && sync_only "$units"; }
}

# Sync the folders of the units, and those above them, which may be new too.
sync_units() {
    sync_only "$units/default.target.wants" "$units" "${units%/*}" "${units%/*/*}" "$HOME"
}

# start_service REVISION: start its service afresh or, if it has none, end the one that runs.
# It is enabled only for this boot, until enable_service.
start_service() {
    failure="service unstarted"
    if has_service "$stack" "$1"; then
        install_unit || return 1
        enable_in "$runtime/systemd/user" "$unit" || return 1
        user_systemctl daemon-reload || return 1
        user_systemctl reset-failed "$unit" 2>/dev/null || :
        [ ! -e "$runtime/$unit.held" ] || rm "$runtime/$unit.held"
        XDG_RUNTIME_DIR=$runtime timeout 600 systemctl --user restart "$unit" || service_has_failed || return 1
        [ ! -e restart_due ] || rm restart_due
    elif [ -e "$units/crossfleet-$stack.service" ]; then
        name_units "$stack"
        user_systemctl stop "$unit" || return 1
        rm -f "$units/$unit" "$units/default.target.wants/$unit" "$runtime/systemd/user/default.target.wants/$unit"
        user_systemctl daemon-reload
        user_systemctl reset-failed "$unit" 2>/dev/null || :
    fi
}

# enable_service REVISION: have every boot start it.
enable_service() {
    has_service "$stack" "$1" || return 0
    enable_in "$units" "$unit"
    sync_units
}

read_service() {
    active='' substate='' result='' code='' status='' pid='' started='' type=''
    while IFS='=' read -r name value; do
        case $name in
        ActiveState) active=$value ;;
        SubState) substate=$value ;;
        Result) result=$value ;;
        ExecMainCode) code=$value ;;
        ExecMainStatus) status=$value ;;
        ExecMainPID) pid=$value ;;
        ExecMainStartTimestampMonotonic) started=$value ;;
        Type) type=$value ;;
        esac
    done <<END
$(show_service)
END
}

service_has_failed() {
    read_service
    failure="service $result:$code:$status"
    show_journal "$stack" --output=cat --lines=50 2>&1 | tail -c 16384
    return 1
}

# service_is_well REVISION: it runs, or it has finished with exit code 0.
service_is_well() {
    has_service "$stack" "$1" || return 0
    read_service
    case $active:$result:$code in
    active:* | reloading:* | inactive:success:1 | deactivating:success:1) ;;
    *) service_has_failed ;;
    esac
}

# note_launch REVISION: note for watch_service when its service has started. `number` is the stack's in the order.
# All services of an order start before any is noted, since the start of one may restart another that requires it.
note_launch() {
    has_service "$stack" "$1" || return 0
    service_is_well "$1" || return 1
    read_uptime
    eval "launched_$number=\$now:\$started"
}

# watch_service REVISION [SECONDS]: it must neither fail nor start again. One that has said it is ready is trusted.
# The time counts from its launch, so services that start together are watched together.
watch_service() {
    has_service "$stack" "$1" || return 0
    eval "launched=\${launched_$number-}"
    [ -n "$launched" ] || return 1
    watch=${2:-$(grep -hs '' "${unit_file%/*}/watch" || echo 15)}
    deadline=$((${launched%:*} + watch))
    while read_uptime; do
        service_is_well "$1" || return 1
        case $type in notify*) return 0 ;; esac
        [ "$started" = "${launched#*:}" ] || service_has_failed || return 1
        [ "$now" -le "$deadline" ] && [ "$watch" != 0 ] && [ "$active" != inactive ] || return 0
        # Asking systemd takes a small board a while, so that waits until the program is gone or the time is up.
        while sleep 1 && read_uptime && [ -d "/proc/$pid" ] && [ "$now" -le "$deadline" ]; do :; done
    done
}

# Bring the service of a stack that has not moved to the order's `service_state`, and run a health check that is new.
serve_stack() {
    read_live "$stack"
    if ! has_service "$stack" "$live"; then
        check_new_health
    elif [ "$service_state" = stopped ]; then
        stop_service
    elif needs_restart; then
        section "$stack restarted" || :
        restart_service >&2 || fail "$failure"
    elif ! is_held; then
        check_new_health
    fi
}

check_new_health() {
    [ "$kind" = deploy ] && [ -n "$health_check" ] || return 0
    [ "$(readlink healthy || :)" != "$live:$health_check_hash" ] || return 0
    check_health "$live" "" >&2 || fail "$failure"
}

# A deploy wants a service `well`, which one that has finished or was stopped on purpose is too.
needs_restart() {
    [ "$service_state" != restarted ] || return 0
    [ ! -e restart_due ] || return 0
    unit_is_installed && unit_is_enabled && lingers || return 0
    read_settled_service
    case $active:$service_state in
    active:* | reloading:*) return 1 ;;
    *:well) ! is_held && ! has_finished ;;
    esac
}

# One that is on its way up gets the time that it may wait for other units.
read_settled_service() {
    read_uptime
    deadline=$((now + 200))
    while read_service && [ "$now" -lt "$deadline" ]; do
        case $substate in
        start* | stop*) sleep 1 ;;
        *) break ;;
        esac
        read_uptime
    done
}

# Whether an order has stopped it since its last start.
is_held() {
    ! is_among "$active" "active reloading activating" && grep -qsxF "HeldSince=$started" "$runtime/$unit.held"
}

has_finished() {
    [ "$active:$result:$code" = inactive:success:1 ] && ! grep -qsxF "StoppedPID=$pid" "$runtime/$unit.stopped"
}

# Put the unit right, start the service afresh, watch it, and run the health check.
restart_service() {
    failure="service unusable"
    systemd_is_usable && enable_service "$live" && start_service "$live" && note_launch "$live" &&
        watch_service "$live" && check_health "$live" "" && service_is_well "$live"
}

# Note until the next boot or start that this was meant.
stop_service() {
    read_service
    ! is_held || return 0
    section "$stack stopped" || :
    user_systemctl stop "$unit"
    user_systemctl reset-failed "$unit" 2>/dev/null || :
    read_service
    echo "HeldSince=$started" >"$runtime/$unit.held"
}

remove_units() {
    name_units "$stack"
    [ -e "$units/$unit" ] || [ -e "$units/$recovery_unit" ] || return 0
    user_systemctl stop "$unit" || ! user_systemctl is-active --quiet "$unit" || exit 1
    for each in "$unit" "$recovery_unit"; do
        rm -f "$units/$each" "$units/default.target.wants/$each" "$runtime/systemd/user/default.target.wants/$each"
    done
    sync_only "$units" "$units/default.target.wants"
    user_systemctl daemon-reload || :
    user_systemctl reset-failed "$unit" 2>/dev/null || :
}
