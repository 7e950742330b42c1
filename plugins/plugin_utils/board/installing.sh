# Putting the units of `stack` where the login's systemd finds them, and taking them away.

# systemd passes over what it does not understand, so ask before a unit is used.
unit_is_understood() {
    [ -e "$unit_folder/review" ] || return 0
    failure="service$suffix misunderstood"
    mkdir -p "$job/runtime"
    # In the real runtime folder, an old systemd-analyze would take over the user manager's socket.
    ! XDG_RUNTIME_DIR=$job/runtime systemd-analyze --user verify "$unit_folder/$unit" "$unit_folder/$main_unit" 2>&1 |
        grep -E "($unit|$main_unit):[0-9]+"
}

# can_start REVISION
can_start() {
    has_service "$stack" "$1" || return 0
    failure="service unusable"
    systemd_is_usable && for_services "$1" unit_is_understood
}

# enable_in FOLDER UNIT. A short link takes no block of the card.
enable_in() {
    [ ! -e "$1/default.target.wants/$2" ] || return 0
    target=$units/$2
    [ "$1" != "$units" ] || target=../$2
    mkdir -p "$1/default.target.wants" && ln -sfn "$target" "$1/default.target.wants/$2"
}

# install_unit UNIT: only the login may read it, as its arguments may be secret. A full card gets a hard link.
install_unit() {
    mkdir -p "$units" && rm -f "$units/$1.new" || return 1
    # shellcheck disable=SC3013
    [ ! "$unit_folder/$1" -ef "$units/$1" ] || return 0
    (umask 077 && put "$units/$1" <"$unit_folder/$1") ||
        { ln -f "$unit_folder/$1" "$units/$1.new" && mv -T "$units/$1.new" "$units/$1" && sync_only "$units"; }
}

# It is enabled only for this boot, until enable_services.
install_service() {
    install_unit "$unit" || return 1
    if is_scheduled; then
        disable_unit "$unit" # the service of an earlier revision may have had no schedule
        install_unit "$main_unit" || return 1
    fi
    enable_in "$runtime/systemd/user" "$main_unit"
}

# Sync the folders of the units, and those above them, which may be new too.
sync_units() {
    sync_only "$units/default.target.wants" "$units" "${units%/*}" "${units%/*/*}" "$HOME"
}

# enable_services REVISION: have every boot start them.
enable_services() {
    has_service "$stack" "$1" || return 0
    for_services "$1" enable_service && sync_units
}

enable_service() {
    enable_in "$units" "$main_unit"
}

disable_unit() {
    rm -f "$units/default.target.wants/$1" "$runtime/systemd/user/default.target.wants/$1"
}

# Add the units that systemd has of the stack, whichever revision has brought them, to `installed`.
add_installed_units() {
    stem=$units/crossfleet-$stack
    for file in "$stem".timer "$stem".*.timer "$stem".service "$stem".*.service; do
        [ ! -e "$file" ] || [ "$file" = "$stem.recovery.service" ] || installed="$installed ${file##*/}"
    done
}

# remove_units_but REVISION: remove the stack's other units, which must be stopped. Set `removed` to their names.
remove_units_but() {
    installed='' removed=''
    add_installed_units
    [ -n "$installed" ] || return 0
    name_units "$stack"
    for each_unit in $installed; do
        if has_service "$stack" "$1" && [ -f "$unit_folder/$each_unit" ]; then continue; fi
        disable_unit "$each_unit"
        rm -f "$units/$each_unit" "${XDG_DATA_HOME:-$HOME/.local/share}/systemd/timers/stamp-$each_unit"
        user_systemctl reset-failed "$each_unit" 2>/dev/null || :
        removed="$removed $each_unit"
    done
}

remove_units() {
    installed=
    add_installed_units
    name_units "$stack"
    [ -n "$installed" ] || [ -e "$units/$recovery_unit" ] || return 0
    # shellcheck disable=SC2086
    [ -z "$installed" ] || stop_units $installed || exit 1
    remove_units_but ''
    disable_unit "$recovery_unit"
    rm -f "$units/$recovery_unit"
    sync_only "$units" "$units/default.target.wants"
    user_systemctl daemon-reload || :
}
