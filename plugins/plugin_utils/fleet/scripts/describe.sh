# Goes before the scripts that say what a board holds of a stack.

describe_stack() {
    [ -d "$root/$1/releases" ] || return 0
    section "$1 links"
    find "$root/$1" -mindepth 1 -maxdepth 2 -name data -prune -o \
        \( -type l -printf '%P %l\n' -o -printf '%P\n' -name '*.json' -printf '%P arrived %C@\n' \)
    if [ -d "$root/$1/current" ]; then
        section "$1 fingerprint"
        fingerprint "$root/$1/current/"
    fi
    if [ -d "$root/$1/applied" ]; then
        section "$1 settings"
        list_settings "$root/$1/applied"
    fi
    section "$1 secrets"
    for list in "$root/$1"/settings/*/secrets.json; do
        list=${list%/*}
        [ ! -d "$list" ] || echo "${list##*/}"
    done
    section "$1 notes"
    grep -sH '' "$root/$1"/records/*.seal "$root/$1"/records/*.version "$root/$1"/records/*.lineage \
        "$root/$1/passed.json" || :
    describe_service "$1"
}

describe_service() {
    [ -d "$root/$1/applied" ] || [ -d "$root/$1/current/systemd" ] || return 0
    read_live "$1"
    has_service "$1" "$live" || return 0
    section "$1 service"
    read_uptime
    echo "Uptime=$now"
    if [ -f "$units/$unit" ] && [ "$(cksum <"$unit_file")" = "$(cksum <"$units/$unit")" ]; then
        echo Installed=yes
    fi
    [ ! -L "$units/default.target.wants/$unit" ] || echo Enabled=yes
    ! lingers || echo Lingers=yes
    grep -hs = "$runtime/$unit.stopped" "$runtime/$unit.held" || :
    show_service 2>/dev/null || :
}

# await_recovery SECONDS STACK...: a board that has just booted may be taking a service back.
await_recovery() {
    read_uptime
    deadline=$((now + $1))
    shift
    for each; do
        [ -d "$root/$each/recovery" ] || continue
        name_units "$each"
        while [ "$now" -lt "$deadline" ] && user_systemctl list-jobs --no-legend | grep -qF "$recovery_unit"; do
            sleep 1
            read_uptime
        done
    done
}
