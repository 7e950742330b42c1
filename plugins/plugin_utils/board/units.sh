# What is live, and how its services are. A service is a systemd user unit, and a scheduled one has a timer too.
units=${XDG_CONFIG_HOME:-$HOME/.config}/systemd/user

user_systemctl() {
    XDG_RUNTIME_DIR=$runtime systemctl --user "$@"
}

# name_units STACK
name_units() {
    recovery_unit=crossfleet-$1.recovery.service
    runtime=${XDG_RUNTIME_DIR:-/run/user/$(id -u)}
}

# has_service STACK REVISION. If it has any, `services` names them in starting order, and `unit_folder` has their units.
# An only service that has the app's name is in no list. A release of crossfleet 1.0.0 holds its own unit.
has_service() {
    case $2 in
    *-*) unit_folder=$root/$1/settings/${2#*-} ;;
    *) unit_folder=$root/$1/releases/$2/systemd ;;
    esac
    services=$1
    if [ -f "$unit_folder/services" ]; then
        read -r services <"$unit_folder/services"
    elif [ ! -f "$unit_folder/crossfleet-$1.service" ]; then
        return 1
    fi
    name_units "$1"
}

# name_service NAME: `main_unit` is the one that is started and enabled, which for a scheduled service is its timer.
name_service() {
    service=$1 suffix=.$1
    [ "$service" != "$stack" ] || suffix=
    unit=crossfleet-$stack$suffix.service
    main_unit=crossfleet-$stack$suffix.timer
    [ -f "$unit_folder/$main_unit" ] || main_unit=$unit
    failed_run=$root/$stack/logs/failed$suffix
}

# for_services REVISION COMMAND...: run it for each service of `stack`, or each of `only_services`, until it fails.
for_services() {
    has_service "$stack" "$1" || return 0
    shift
    service_number=0
    for each_service in $services; do
        service_number=$((service_number + 1))
        is_among "$each_service" "${only_services:-$each_service}" || continue
        name_service "$each_service"
        "$@" || return 1
    done
}

is_scheduled() {
    [ "$main_unit" != "$unit" ]
}

# read_live STACK: set `live` to the live revision, or to nothing. A link that was made by hand may end in a slash.
read_live() {
    live=$(readlink "$root/$1/current" || :)
    live=${live%/} && live=${live##*/}
    if [ -n "$live" ] && [ -L "$root/$1/applied" ]; then
        applied=$(readlink "$root/$1/applied")
        applied=${applied%/}
        live=$live-${applied##*/}
    fi
}

lingers() {
    [ -e "/var/lib/systemd/linger/$(id -un)" ]
}

unit_is_installed() {
    has_copy_of "$unit" && { ! is_scheduled || has_copy_of "$main_unit"; }
}

has_copy_of() {
    [ -f "$units/$1" ] && [ "$(cksum <"$unit_folder/$1")" = "$(cksum <"$units/$1")" ]
}

unit_is_enabled() {
    [ -L "$units/default.target.wants/$main_unit" ]
}

# Print the service's state as NAME=VALUE lines, for services.py.
show_service() {
    user_systemctl show "$main_unit" \
        --property=ActiveState,SubState,Job,Result,NRestarts,Type \
        --property=ExecMainPID,ExecMainCode,ExecMainStatus,ExecMainStartTimestampMonotonic
}
