# claim LEASE_SECONDS DEAD_CONTROLLER STACK...: take the lock, end what a dead controller left, and describe the stacks.
lease=$1 dead=$2
shift 2

[ -d "$root" ] || mkdir -p "$root"
read_lease
case $holder in
none | "$controller" | "$dead") ;;
*)
    if [ "$holder_boot" = "$boot" ] && [ $((now - renewed)) -lt "$lease" ]; then
        section busy
        echo "$holder"
        exit 0
    fi
    ;;
esac

await_recovery 15 "$@"
if [ -d "$root/.work" ] || [ -L "$root/.work" ]; then
    exec 8<>"$root/.job"
    # A check is stopped, but an activation is left to finish.
    if ! flock -n 8 && [ "$holder_boot" = "$boot" ] && [ -s "$root/.work/job/pid" ]; then
        read -r pid <"$root/.work/job/pid"
        kill -s KILL -- "-$pid" 2>/dev/null || :
    fi
    flock -w 5 8 || { section busy; exit 0; }
    remove_work
fi

write_lease "$controller"
for stack; do
    [ ! -e "$root/$stack/staging" ] || remove "$root/$stack/staging"
    [ ! -d "$root/$stack/records/.spare" ] || has_room "$root" || remove "$root/$stack/records/.spare"
    describe_stack "$stack"
done
write_lease "$controller"
