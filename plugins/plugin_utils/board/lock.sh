# One controller at a time. Every release of crossfleet has had this lock, so each honours the others'.
#
# The lock is a lease, which each command of its holder renews. Its age is counted in the board's
# uptime, so the clock may be wrong. It is rewritten in place, so the card may be full.

read_lease() {
    exec 9<>"$root/.lock"
    flock -w 20 9 || { section busy; exit 0; }
    read -r boot </proc/sys/kernel/random/boot_id
    read_uptime
    read -r holder holder_boot renewed _ <"$root/.lock" || holder=none holder_boot=
}

write_lease() {
    read_uptime
    printf '%-255s\n' "$1 $boot $now" 1<>"$root/.lock"
}

# Go on only if the lock is still ours, and keep all others out until `pause` or the end of the command.
hold_lock() {
    ! $holds_lock || return 0
    read_lease
    [ "$holder" = "$controller" ] || { section lost; echo "$holder"; exit 0; }
    holds_lock=true
}

# Renew the lease. Before a wait that a dead controller would never end, this leaves it to run out.
pause() {
    holds_lock=false
    write_lease "$controller"
    exec 9>&-
}

# claim LEASE_SECONDS DEAD_CONTROLLER STACK...: take the lock, end what a dead controller left, and describe the stacks.
claim() {
    lease=$1 dead=$2
    shift 2
    [ -d "$root" ] || { mkdir -p "$root"; section new_root; }
    read_lease
    if ! is_among "$holder" "none $controller $dead" && [ "$holder_boot" = "$boot" ] && [ $((now - renewed)) -lt "$lease" ]; then
        section busy
        echo "$holder"
        exit 0
    fi

    await_recovery 15 "$@"
    await_abandoned_job
    write_lease "$controller"
    holds_lock=true

    if [ -e "$root/.work" ] || [ -L "$root/.work" ]; then remove_work; fi
    for stack; do
        clear_leftovers "$root/$stack"
    done
    store_program
    describe_stacks "$@"
    describe_chunks
}

# A check is stopped, and its order with it. An order that is past its checks is left to finish.
await_abandoned_job() {
    [ -e "$root/.job" ] || return 0
    exec 8<>"$root/.job"
    if ! flock -n 8; then
        if [ "$holder_boot" = "$boot" ] && [ -s "$root/.work/job/pid" ]; then
            read -r pid <"$root/.work/job/pid"
            rm -f "$root/.work/job/pid"
            kill -s KILL -- "-$pid" 2>/dev/null || :
        fi
        flock -w 5 8 || { section busy; exit 0; }
    fi
    exec 8>&-
}

# clear_leftovers FOLDER: `incoming` is where crossfleet kept a stack's chunks before it had orders.
clear_leftovers() {
    [ ! -e "$1/staging" ] || remove "$1/staging"
    [ ! -e "$1/incoming" ] || remove "$1/incoming"
    [ ! -d "$1/records/.spare" ] || has_free_space "$root" || remove "$1/records/.spare"
}

# Clear the scratch folders and give up the lock.
unlock() {
    hold_lock
    if [ -d "$root/.work" ] && flock -n "$root/.job" true; then
        remove_work
    fi
    controller=none
}

# For a board that was refused at its first claim: leave nothing behind.
vacate() {
    hold_lock
    holds_lock=false
    remove_work
    remove "$root/.bin" "$incoming" "$root/.job" "$root/.lock"
    rmdir --ignore-fail-on-non-empty "$root"
}

# Keep this program, if it came with the command, and the two before it, which colleagues may use.
store_program() {
    [ -n "$program_text" ] || return 0
    [ -d "$root" ] || mkdir -p "$root"
    has_free_space "$root" || return 0
    [ -d "$root/.bin" ] || mkdir "$root/.bin"
    printf %s "$program_text" | put "$program"
    program_text=
    (cd "$root/.bin" && keep_newest 2 -name '????????????????' ! -name "${program##*/}")
    section stored
}

# keep_newest NUMBER TEST...: of this folder's files that pass the tests of find, remove all but the newest.
keep_newest() {
    first_removed=$(($1 + 1))
    shift
    find . -type f "$@" -printf '%T@ %f\n' | sort -rn | tail -n "+$first_removed" | cut -d ' ' -f 2 | xargs -r rm -f --
}

# Make the folder .work. On a full card it is a link to a folder in memory, so that a rollback still works.
make_work() {
    [ ! -d "$root/.work" ] || return 0
    if ! has_free_space "$root"; then
        for place in /tmp /dev/shm; do
            if [ -w "$place" ] && has_free_space "$place"; then
                ln -sfn "$(mktemp -d "$place/crossfleet.XXXXXXXX")" "$root/.work"
                return 0
            fi
        done
    fi
    mkdir "$root/.work"
}

remove_work() {
    if [ -L "$root/.work" ] && [ -O "$root/.work" ]; then
        remove "$(readlink "$root/.work")"
    fi
    remove "$root/.work"
}
