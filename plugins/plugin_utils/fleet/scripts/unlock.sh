# unlock: clear the scratch folders and give up the lock.
hold_lock
if [ -d "$root/.work" ] && flock -n "$root/.job" true; then
    remove_work
fi
controller=none
