# Goes before every script that changes the board.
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

# Go on only if the lock is still ours, and keep all others out until `pause` or the end of the script.
hold_lock() {
    read_lease
    [ "$holder" = "$controller" ] || { section lost; exit 0; }
    trap 'write_lease "$controller"; section end' EXIT
}

# Before a wait that a dead controller would never end, leave the lease to run out.
pause() {
    write_lease "$controller"
    trap 'section end' EXIT
    exec 9>&-
}

# Make the folder .work. On a full card it is a link to a folder in memory, so that a rollback still works.
make_work() {
    [ ! -d "$root/.work" ] || return 0
    if ! has_room "$root"; then
        for place in /tmp /dev/shm; do
            if [ -w "$place" ] && has_room "$place"; then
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
