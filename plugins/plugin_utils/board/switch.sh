# Moving the stacks of an order as one, and taking them back as one. Most of these run in a stack's folder,
# with the `revision` that it is to have, and the `fallback` that was last good.

require_revision() {
    [ -z "$revision" ] || has_revision "$revision" || fail "revision absent"
    can_start "$revision" || fail "$failure"
}

# One stack with no hooks, settings or service moves in one rename, so there is nothing to confirm.
is_one_rename() {
    [ "$moves" = " $number:$fallback" ] && [ -z "$before_activate$after_activate$health_check" ] &&
        [ ! -L pending ] && [ ! -L applied ] && [ "$revision" = "${revision%-*}" ] && ! involves_a_service
}

involves_a_service() {
    has_service "$stack" "$revision" || has_service "$stack" "$fallback"
}

# Going back leads to a revision that was confirmed before, so a full card does not stand in its way.
needs_recovery() {
    involves_a_service && { [ "$kind" = deploy ] || has_free_space .; }
}

# Until the switch is confirmed, a boot does not start the services. Each step is on the card before the next.
mark_pending() {
    if is_one_rename; then
        note_history
    elif needs_recovery; then
        install_recovery
        point pending "$id/${fallback:-none}"
        sync_only .
        installed=
        add_installed_units
        for each_unit in $installed; do
            rm -f "$units/default.target.wants/$each_unit"
        done
        sync_only "$units/default.target.wants"
    else
        point pending "$id/${fallback:-none}"
        sync_only .
    fi
}

# Have every boot run a copy of this program and of the order, which goes back if the switch is unconfirmed.
install_recovery() {
    (umask 077 && mkdir -p recovery && { cat "$0" "$job/order" && echo recover; } | put recovery/recover)
    enable_in "$units" "$recovery_unit"
    script=%h/crossfleet/$stack/recovery/recover
    # KillMode spares a daemon that a hook leaves.
    printf '%s\n' '[Unit]' "Description=Take back an unconfirmed release of $stack" "ConditionPathExists=$script" \
        '[Service]' Type=oneshot KillMode=process "ExecStart=/bin/sh $script" '[Install]' WantedBy=default.target |
        put "$units/$recovery_unit"
    sync_units
    sync_only .
}

# If its first hook fails, a stack counts as untouched. No hook runs for a stack that is left with no release.
prepare_switch() {
    : >"$job/touched.$stack"
    [ -n "$revision" ] || return 0
    hook before_activate "$before_activate" "$revision" "$fallback" || { rm "$job/touched.$stack"; fail "$failure"; }
}

switch_forward() {
    switch_to "$revision"
}

# Make a revision the live one. With no name, none is.
# Its files were flushed before they got their names, so only folders are left to sync.
switch_to() {
    sync_only . releases records
    case $1 in
    *-*)
        [ -L config ] || point config applied/config
        point applied "settings/${1#*-}"
        ;;
    *) [ ! -L applied ] || rm applied ;;
    esac
    if [ -n "$1" ]; then
        point current "releases/${1%-*}"
    else
        rm -f current
    fi
    sync_only .
}

# must FUNCTION ARGUMENT...: a step for the new revision, without which the order goes back.
must() {
    step=$1
    shift
    "$step" "$revision" "$@" || fail "$failure"
}

run_later_hooks() {
    [ -n "$revision" ] || return 0
    hook after_activate "$after_activate" "$revision" "$fallback" || fail "$failure"
    check_health "$revision" "$fallback" || fail "$failure"
}

prepare_confirmation() {
    [ -L pending ] || return 0
    note_history
    enable_services "$revision"
}

# For several stacks, this one rename is the confirmation. For one stack, the removal of `pending` is.
confirm_together() {
    case ${moves# } in
    *' '*)
        cd "$root"
        point .confirmed "$id"
        sync_only .
        finish_confirmation
        ;;
    esac
}

# No stack stays pending once its order is confirmed, even if a power cut came between.
finish_confirmation() {
    [ -L "$root/.confirmed" ] || return 0
    confirmed=$(readlink "$root/.confirmed")
    for link in "$root"/*/pending; do
        case $(readlink "$link" || :) in
        "$confirmed"/*) rm -f "$link" && sync_only "${link%/*}" ;;
        esac
    done
    rm -f "$root/.confirmed"
}

# From now on, every boot starts what is live.
settle() {
    if [ -L pending ]; then
        rm -f pending
        sync_only .
    fi
    [ -d recovery ] || return 0
    name_units "$stack"
    rm -f "$units/default.target.wants/$recovery_unit" "$units/$recovery_unit"
    remove recovery
}

# Whether the stack must be taken back. A boot cannot know which hooks have run.
is_touched() {
    [ -L pending ] || return 1
    read_live "$stack"
    [ "$live" != "$fallback" ] || [ -e "$job/touched.$stack" ] || [ "$kind" = recover ]
}

prepare_return() {
    [ "$kind" != recover ] || point recovered "releases/$revision"
    read_live "$stack"
    [ "$live" = "$fallback" ] || hook before_activate "$before_activate" "$fallback" "$revision" || :
}

switch_back() {
    read_live "$stack"
    [ "$live" = "$fallback" ] || switch_to "$fallback"
}

# try FUNCTION ARGUMENT...: a step for the last good revision. The way back goes on if it fails.
try() {
    step=$1
    shift
    "$step" "$fallback" "$@" || is_well=false
}

# run_after_return FALLBACK
run_after_return() {
    [ -z "$1" ] || hook after_activate "$after_activate" "$1" "$revision"
}

settle_live() {
    read_live "$stack"
    enable_services "$live"
    settle
}
