# label STACK RELEASE VERSION LINEAGE: note these for a release that the board has. One that is empty is left as it is.
hold_lock
[ -z "$3" ] || printf '%s\n' "$3" | put "$root/$1/records/$2.version"
[ -z "$4" ] || printf '%s\n' "$4" | put "$root/$1/records/$2.lineage"
