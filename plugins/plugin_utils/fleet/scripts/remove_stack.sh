# remove_stack STACK DATA: remove its service, releases and settings. If DATA is "data", remove that folder too.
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

# No power cut may leave a release half removed under its own name.
rm -f current
[ ! -d releases ] || mv -T releases staging
sync_only .
remove applied config datasets incoming passed.json pending records recovered recovery settings staging ./*.new
[ "$2" != data ] || remove data
rmdir "$root/$1" 2>/dev/null || section left
sync_only "$root"
