# Carry out an order. It needs no controller to finish or to go back. order.py writes the order's text.

# Each kind of order, and its states. A state that fails ends the order, by way of go_back if it is among `undone_states`.
read_states() {
    case $kind in
    deploy)          states='guard unpack trim check judge review begin switch watch confirm prune serve' ;;
    rollback | undo) states='                              review begin switch watch confirm' ;;
    verify)          states='                  check judge' ;;
    service)         states='serve' ;;
    prune)           states='trim' ;;
    remove)          states='remove' ;;
    esac
    undone_states='begin switch watch confirm'
}

# The board has what the releases need.
state_guard() {
    guards
}

# The releases and settings lie beside the live ones. It waits for the controller if a parcel must come again.
state_unpack() {
    is_unpacked=true
    . "$job/payload"
    $is_unpacked || exit "$wait_code"
    for_stacks label_stack
}

# What is beyond the history is gone, so that releases which fail do not pile up.
state_trim() {
    for_stacks prune_stack
    for_stacks forget_recovery
}

# Each plain check has a verdict.
state_check() {
    for check_number in $checks; do
        take_check "$check_number"
    done
    for_stacks forget_old_passes
}

# Every check has passed. It waits for the controller's verdict on those that are not plain.
state_judge() {
    verdict=passed
    if $needs_judge; then
        [ -s "$job/verdict" ] || exit "$wait_code"
        read -r verdict <"$job/verdict"
    fi
    stack=-
    [ "$verdict" = passed ] || fail "check failed"
    [ ! -e "$job/failed" ] || fail "check failed"
}

# The board has each revision, and its systemd understands each unit.
state_review() {
    for_moves require_revision >&2
}

# A boot would go back, and the first hook has run.
state_begin() {
    for_moves mark_pending
    for_moves prepare_switch >&2
}

state_switch() {
    for_moves switch_forward
}

# The services have run for their time, and the later hooks have passed.
state_watch() {
    exec >&2
    for_moves start_new
    for_moves note_new
    for_moves watch_new
    for_moves run_later_hooks
    for_moves require_still_well
}

# A boot would keep the new revisions.
state_confirm() {
    for_moves prepare_confirmation
    confirm_together
    for_moves settle
}

state_prune() {
    for_moves prune_stack
    [ ! -d "$incoming" ] || remove "$incoming"
}

# The services of the stacks that have not moved are as the order wants them.
state_serve() {
    for_stacks serve_unless_moved
}

state_remove() {
    for_all_stacks remove_chunks
    for_stacks remove_stack
}

# The last good revisions are live again. It ends with `unwell_code` if one of them does not work either.
state_go_back() {
    exec >&2
    finish_confirmation
    is_well=true all_moves=$moves
    moves=$(for_moves print_move_if_touched)
    for_moves prepare_return
    for_moves switch_back
    for_moves start_old
    for_moves note_old
    for_moves prove_old
    moves=$all_moves
    for_moves settle_live
    $is_well || exit "$unwell_code"
}

wait_code=75 unwell_code=76

# apply FOLDER: take the order in this folder from the state at which it stands, until it ends or waits.
apply() {
    job=$1
    . "$job/order"
    mark=$id
    [ "$format" = 1 ] || { echo "This program cannot read an order of format $format." >&2; exit 1; }
    read -r _ next_state _ <"$job/status"
    if [ "$next_state" = start ]; then
        finish_confirmation
        for_all_stacks print_move_if_due >"$job/moves"
    fi
    IFS= read -r moves <"$job/moves" || :

    read_states
    for state in $states; do
        is_among "$next_state" "start $state" || continue
        next_state=start
        enter_state "$state"
        case $exit_code in
        0) ;;
        "$wait_code") end_order "waiting $state" ;;
        *) end_failed_order ;;
        esac
    done
    end_order "done"
}

enter_state() {
    set_status "running $1"
    note_time "$1"
    attempt "state_$1"
}

end_failed_order() {
    read -r outcome <"$job/status" || outcome=
    [ "${outcome%% *}" = failed ] || outcome="failed $state - error $exit_code"
    is_among "$state" "$undone_states" || end_order "$outcome"
    enter_state go_back
    case $exit_code in
    0) end_order "$outcome back" ;;
    "$unwell_code") end_order "$outcome unwell" ;;
    *) end_order "$outcome stuck" ;;
    esac
}

end_order() {
    note_time end
    set_status "$1"
    exit 0
}

# Run at a boot that finds a switch unconfirmed. The order stands before this call, in the same file.
recover() {
    kind=recover job=/nonexistent
    exec 8<>"$root/.job"
    flock 8
    finish_confirmation
    moves=$(for_stacks print_move_if_unsettled)
    attempt state_go_back
    [ "$exit_code" = "$unwell_code" ] || exit "$exit_code"
    echo "The last good release is unwell too."
}

# attempt COMMAND...: run it in a shell of its own, which any error ends, and set `exit_code`.
# `set -e` has no effect within a condition, so no caller may be in one.
attempt() {
    set +e
    (set -e; "$@")
    exit_code=$?
    set -e
}

# fail "WHAT HOW": end the state.
fail() {
    set_status "failed $state $stack $1"
    exit 1
}

# It is rewritten in place, so the card may be full. A switch goes on even if this cannot be written.
set_status() {
    printf '%-255s\n' "$1" 2>/dev/null 1<>"$job/status" || :
}

note_time() {
    read_uptime
    { section "time $1" && echo "$now.$hundredths"; } 2>/dev/null || :
}

# for_all_stacks FUNCTION: call it with the variables of each stack of the order.
for_all_stacks() {
    for number in $stacks; do
        "stack_$number"
        "$@"
    done
}

# for_stacks FUNCTION: call it in the folder of each stack of the order that the board has.
for_stacks() {
    for_all_stacks in_stack_folder "$1"
}

in_stack_folder() {
    [ -d "$root/$stack" ] || return 0
    cd "$root/$stack"
    "$1"
}

# for_moves FUNCTION: call it in the folder of each stack that is to move. `moves` has NUMBER:FALLBACK for each.
for_moves() {
    for move in $moves; do
        number=${move%:*} fallback=${move#*:}
        "stack_$number"
        cd "$root/$stack"
        "$1"
    done
}

print_move() {
    printf ' %s' "$number:$fallback"
}

print_move_if_due() {
    is_among "$kind" "deploy rollback undo" || return 0
    read_fallback
    if [ "$live" != "$revision" ] || [ -L "$root/$stack/pending" ]; then print_move; fi
}

print_move_if_touched() {
    ! is_touched || print_move
}

print_move_if_unsettled() {
    read_fallback
    if [ -L pending ] || [ -d recovery ]; then print_move; fi
}

serve_unless_moved() {
    case $moves in
    *" $number:"*) ;;
    *) serve_stack ;;
    esac
}

label_stack() {
    label_release version "$version"
    label_release lineage "$lineage"
}

# The controller's result has the note now.
forget_recovery() {
    [ "$kind" != deploy ] || [ ! -L recovered ] || rm recovered
}
