# retire STACK: remove its service, and leave no release live.
hold_lock
[ -d "$root/$1" ] || exit 0
cd "$root/$1"
section found
name_units "$1"

if [ -e "$units/$unit" ] || [ -e "$units/$recovery_unit" ]; then
    user_systemctl stop "$unit" || ! user_systemctl is-active --quiet "$unit" || exit 1
    for each in "$unit" "$recovery_unit"; do
        rm -f "$units/$each" "$units/default.target.wants/$each" "$runtime/systemd/user/default.target.wants/$each"
    done
    sync_only "$units" "$units/default.target.wants"
    user_systemctl daemon-reload || :
    user_systemctl reset-failed "$unit" 2>/dev/null || :
fi

rm -f current applied
