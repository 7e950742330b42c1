# activate_job STACK REVISION FALLBACK SECONDS WAY HISTORY...
# Make a revision live between its hooks, and go back to FALLBACK if anything fails. It needs no controller to finish.
# WAY is `forward` or `back`.
job=$PWD stack=$1 revision=$2 fallback=$3 seconds=$4 way=$5
shift 5
cd "$root/$stack"
exec >>"$job/log" 2>&1

# Have every boot run recover.sh, which goes back if the activation is unconfirmed.
install_recovery() {
    (umask 077 && mkdir -p recovery/hooks)
    rm -f recovery/hooks/*
    for file in hooks/before_activate hooks/after_activate recover; do
        [ ! -f "$job/$file" ] || (umask 077 && put "recovery/$file" <"$job/$file")
    done
    enable_in "$units" "$recovery_unit"
    put "$units/$recovery_unit" <"$job/recovery.service"
    sync_units
    sync_only .
}

# Going back leads to a revision that was confirmed before, so a full card does not stand in its way.
needs_recovery() {
    has_service "$stack" "$revision" || has_service "$stack" "$fallback" || return 1
    [ "$way" = forward ] || has_room .
}

# Until the activation is confirmed, a boot does not start the service. Each step is on the card before the next.
begin() {
    if needs_recovery; then
        install_recovery
        point pending "releases/${fallback:-none}"
        sync_only .
        rm -f "$units/default.target.wants/$unit"
        sync_only "$units/default.target.wants"
    else
        point pending "releases/${fallback:-none}"
    fi
}

prove() {
    start_service "$revision" &&
        watch_service "$revision" &&
        hook after_activate "$revision" "$fallback" &&
        check_health "$revision" "$fallback" &&
        service_is_well "$revision"
}

if ! can_start "$revision"; then
    echo "$failure" >"$job/outcome"
    exit 0
fi

begin
outcome=activated
if ! hook before_activate "$revision" "$fallback"; then
    outcome=$failure
    read_live "$stack"
    [ "$live" = "$fallback" ] || { switch_to "$fallback"; start_service "$fallback" || :; }
    settle "$fallback"
else
    switch_to "$revision"
    if prove; then
        note_history "$@"
        settle "$revision"
    else
        outcome=$failure
        go_back "$fallback" "$revision" 3 || outcome="$outcome unwell"
        settle "$fallback"
    fi
fi
echo "$outcome" >"$job/outcome"
