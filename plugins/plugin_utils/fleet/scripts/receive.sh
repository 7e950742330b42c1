# receive STACK CHUNK <DATA: add to a chunk. What arrives before a cut is kept.
hold_lock
[ -d "$root/$1/incoming" ] || mkdir -p "$root/$1/incoming" "$root/$1/releases" "$root/$1/records"
exec 7>>"$root/$1/incoming/$2"
pause
cat >&7
