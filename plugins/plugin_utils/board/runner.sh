# Taking an order through the states of apply.sh, and through its stacks.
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

# for_all_stacks COMMAND...: run it with the variables of each stack of the order.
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

# for_moves COMMAND...: run it in the folder of each stack that is to move. `moves` has NUMBER:FALLBACK for each.
for_moves() {
    for move in $moves; do
        number=${move%:*} fallback=${move#*:}
        "stack_$number"
        cd "$root/$stack"
        "$@"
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
    label_release version "$version" 99
    label_release lineage "$lineage" 0
}

# The controller's result has the note now.
forget_recovery() {
    [ "$kind" != deploy ] || [ ! -L recovered ] || rm recovered
}
