# Stopping, starting and watching the services of `stack`, in its folder. A function with no REVISION works on one.
# What fails says why on its output, and leaves two words for outcome.py in `failure`.

# stop_units UNIT...: in one call, so that systemd stops them in the reverse of their order.
stop_units() {
    XDG_RUNTIME_DIR=$runtime timeout 600 systemctl --user stop "$@" || ! user_systemctl is-active --quiet "$@"
}

# Stop the services of all the stacks that move, so that no old one runs beside a new one.
stop_moving_services() {
    installed=
    for_moves add_installed_units
    [ -n "$installed" ] || return 0
    name_units "$stack"
    [ "$kind" = recover ] || print_dependents >>"$job/dependents"
    failure="service unstopped"
    # shellcheck disable=SC2086
    stop_units $installed
}

# The running services of other stacks that systemd may stop along with those.
print_dependents() {
    grep -lsE '^(Requires|BindsTo|PartOf)=' "$units"/crossfleet-*.service | while read -r file; do
        if ! is_among "${file##*/}" "$installed" && user_systemctl is-active --quiet "${file##*/}"; then
            echo "${file##*/}"
        fi
    done
}

start_dependents() {
    [ -s "$job/dependents" ] || return 0
    name_units "$stack"
    failure="service dependents"
    XDG_RUNTIME_DIR=$runtime xargs timeout 600 systemctl --user start <"$job/dependents"
}

# install_services REVISION: have systemd know its units, and no other of the stack.
install_services() {
    failure="service unstarted"
    remove_units_but "$1"
    [ -n "$removed" ] || has_service "$stack" "$1" || return 0
    for_services "$1" install_service && user_systemctl daemon-reload
}

# start_services REVISION: start each afresh, in their order.
start_services() {
    for_services "$1" start_service || return 1
    [ -n "$only_service" ] || [ ! -e restart_due ] || rm restart_due
}

start_service() {
    user_systemctl reset-failed "$unit" "$main_unit" 2>/dev/null || :
    [ ! -e "$runtime/$unit.held" ] || rm "$runtime/$unit.held"
    [ ! -e "$failed_run" ] || rm "$failed_run"
    XDG_RUNTIME_DIR=$runtime timeout 600 systemctl --user restart "$main_unit" || service_has_failed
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
    failure="service$suffix $result:$code:$status"
    if is_scheduled && [ -s "$failed_run" ]; then
        read -r how <"$failed_run"
        failure="service$suffix $how"
    fi
    show_journal "$stack$suffix" --output=cat --lines=50 2>&1 | tail -c 16384
    return 1
}

# It runs, waits for its time, or has finished with exit code 0.
service_is_well() {
    read_service
    if { is_scheduled || repeats; } && [ -e "$failed_run" ]; then service_has_failed || return 1; fi
    [ "$substate" != elapsed ] || { failure="service$suffix elapsed" && return 1; }
    case $active:$result:$code in
    active:* | reloading:* | inactive:success:1 | deactivating:success:1) ;;
    *) is_between_runs || service_has_failed ;;
    esac
}

# Whether systemd starts it again after it has finished. keep_log.sh then tells a failed run from the others.
repeats() {
    grep -qsxE 'Restart=(always|on-success)' "$unit_folder/$unit"
}

is_between_runs() {
    case $substate:$result:$code in
    auto-restart*:success:1) ;;
    *) return 1 ;;
    esac
}

# Note for watch_service when it has started. `number` is the stack's in the order.
# All services of an order start before any is noted, since the start of one may restart another that requires it.
note_launch() {
    service_is_well || return 1
    read_uptime
    eval "launched_${number}_$service_number=\$now:\$started"
}

# watch_service [SECONDS]: it must neither fail nor start again. One that has said it is ready is trusted.
# The time counts from its launch, so services that start together are watched together.
watch_service() {
    eval "launched=\${launched_${number}_$service_number-}"
    [ -n "$launched" ] || return 1
    watch=${1:-$(grep -hs '' "$unit_folder/watch$suffix" || echo 15)}
    deadline=$((${launched%:*} + watch))
    while read_uptime; do
        service_is_well || return 1
        [ "$started" = "${launched#*:}" ] || repeats || service_has_failed || return 1
        case $type in notify*) return 0 ;; esac
        [ "$now" -le "$deadline" ] && [ "$watch" != 0 ] && [ "$active" != inactive ] || return 0
        # Asking systemd takes a small board a while, so that waits until the program is gone or the time is up.
        while sleep 1 && read_uptime && [ -d "/proc/$pid" ] && [ "$now" -le "$deadline" ]; do :; done
    done
}

# Bring the services of a stack that has not moved to the order's `service_state`, and run a health check that is new.
serve_stack() (
    read_live "$stack"
    only_services=$only_service
    if [ "$service_state" = stopped ]; then
        for_services "$live" hold_service
        exit
    fi
    only_services=$(for_services "$live" print_if_due)
    if [ -n "$only_services" ]; then
        { section "$stack restarted" && echo "$only_services"; } || :
        restart_services >&2 || fail "$failure"
    elif none_is_held; then
        check_new_health
    fi
)

check_new_health() {
    [ "$kind" = deploy ] && [ -n "$health_check" ] || return 0
    [ "$(readlink healthy || :)" != "$live:$health_check_hash" ] || return 0
    check_health "$live" "" >&2 || fail "$failure"
}

print_if_due() {
    ! needs_restart || printf '%s ' "$service"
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

is_not_held() {
    [ ! -e "$runtime/$unit.held" ] || { read_service && ! is_held; }
}

# The health check is of the whole app, so it is not asked while a part is stopped on purpose.
none_is_held() (
    only_services=
    for_services "$live" is_not_held
)

has_finished() {
    ! is_between_runs || return 0
    [ "$active:$result:$code" = inactive:success:1 ] && ! grep -qsxF "StoppedPID=$pid" "$runtime/$unit.stopped"
}

# Put the units right, start the services afresh, watch them, and run the health check.
restart_services() {
    failure="service unusable"
    systemd_is_usable && install_services "$live" && enable_services "$live" || return 1
    [ ! -e restart_due ] || for_services "$live" stop_service || return 1
    start_services "$live" && for_services "$live" note_launch && for_services "$live" watch_service || return 1
    ! none_is_held || check_health "$live" "" || return 1
    for_services "$live" service_is_well
}

stop_service() {
    failure="service$suffix unstopped"
    stop_units "$main_unit" "$unit"
}

# Stop it, and note until the next boot or start that this was meant.
hold_service() {
    read_service
    ! is_held || return 0
    section "$stack stopped" || :
    stop_service || fail "$failure"
    user_systemctl reset-failed "$unit" 2>/dev/null || :
    read_service
    echo "HeldSince=$started" >"$runtime/$unit.held"
}
