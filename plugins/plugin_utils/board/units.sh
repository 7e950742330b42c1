# What is live, and how its service is. A service is a systemd user unit.
units=${XDG_CONFIG_HOME:-$HOME/.config}/systemd/user

user_systemctl() {
    XDG_RUNTIME_DIR=$runtime systemctl --user "$@"
}

# name_units STACK
name_units() {
    unit=crossfleet-$1.service
    recovery_unit=crossfleet-$1.recovery.service
    runtime=${XDG_RUNTIME_DIR:-/run/user/$(id -u)}
}

# has_service STACK REVISION. If it has, `unit_file` is its unit. A release of crossfleet 1.0.0 holds its own.
has_service() {
    case $2 in
    *-*) unit_file=$root/$1/settings/${2#*-}/crossfleet-$1.service ;;
    *) unit_file=$root/$1/releases/$2/systemd/crossfleet-$1.service ;;
    esac
    [ -f "$unit_file" ] && name_units "$1"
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
    [ -f "$units/$unit" ] && [ "$(cksum <"$unit_file")" = "$(cksum <"$units/$unit")" ]
}

unit_is_enabled() {
    [ -L "$units/default.target.wants/$unit" ]
}

# Print the service's state as NAME=VALUE lines, for services.py.
show_service() {
    user_systemctl show "$unit" \
        --property=ActiveState,SubState,Job,Result,NRestarts,Type \
        --property=ExecMainPID,ExecMainCode,ExecMainStatus,ExecMainStartTimestampMonotonic
}
