# Orders and checks run as jobs: each in a session of its own, so that it outlives the connection.
# The controller asks after a job, and so renews its lease.
wait_seconds=30

# Take .job, and make a new folder for the running check.
prepare_job() {
    hold_lock
    exec 8<>"$root/.job"
    flock -w 20 8 || { echo "The last order or check has not ended." >&2; exit 1; }
    make_work
    [ ! -d "$root/.work/job" ] || rm -rf "$root/.work/job"
    mkdir -m 700 "$root/.work/job"
    if [ -n "$program_text" ]; then # the card had no room for it
        program=$root/.work/program
        printf %s "$program_text" >"$program"
    fi
}

# detach FUNCTION ARGUMENT...: the job inherits descriptor 8, so .job stays locked for exactly as long as it runs.
detach() {
    setsid sh "$program" "$@" </dev/null 9>&- &
    exec 8>&-
}

# Fails if the job is still running after a while.
await_job() {
    hold_lock
    pause
    flock -w "$wait_seconds" "$root/.job" true
}

# start_check STACK REVISION SECONDS INPUT COMMAND NAME ARGUMENT...
start_check() {
    prepare_job
    detach check_job "$@" >/dev/null 2>"$root/.work/job/errors"
}

await_check() {
    await_job || { section running; return; }
    cd "$root/.work/job"
    if [ -s outcome ]; then
        section outcome
        read -r line <outcome
        echo "$line"
    fi
    section log
    [ ! -f log ] || cat log
    [ ! -s errors ] || cat errors
}

# start_order ID ORDER PAYLOAD: the ID marks the sections of its report, and the stacks that it leaves pending.
start_order() {
    prepare_job
    job=$root/.work/order
    [ ! -d "$job" ] || remove "$job"
    mkdir -m 700 "$job"
    printf 'id=%s\n%s\n' "$1" "$2" >"$job/order"
    printf '%s\n' "$3" >"$job/payload"
    set_status "running start"
    detach apply "$job" >"$job/report" 2>"$job/log"
}

# resume_order FILE TEXT: give an order that waits its `payload` or its `verdict`. It takes the same state again.
resume_order() {
    prepare_job
    job=$root/.work/order
    printf '%s\n' "$2" >"$job/$1"
    read -r _ state _ <"$job/status"
    set_status "running $state"
    detach apply "$job" >"$job/report" 2>"$job/log"
}

# await_order ID AFTERWARDS STACK...: say how far the order is. If AFTERWARDS is `unlock`, a success that leaves the
# controller nothing to do also gives up the lock.
await_order() {
    job=$root/.work/order id=$1 afterwards=$2
    shift 2
    is_running=false
    await_job || is_running=true
    [ -s "$job/status" ] && read -r line <"$job/order" && [ "$line" = "id=$id" ] || return 0

    read -r order_status <"$job/status" || :
    section status
    echo "$order_status"
    ! $is_running || { section running; return; }
    section report
    cat "$job/report"
    section log
    [ ! -s "$job/log" ] || tail -c 256K "$job/log"
    describe_stacks "$@"
    describe_chunks
    if [ "$afterwards $order_status" = "unlock done" ] && [ ! -e "$job/follow_up" ]; then
        unlock
        section unlocked
    fi
}
