# remember STACK RESULTS: replace the results of passed checks. They only save time, so a full card does without.
hold_lock
! has_room "$root" || printf '%s\n' "$2" | put "$root/$1/passed.json"
