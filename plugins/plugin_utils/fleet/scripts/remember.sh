# remember STACK RESULTS: replace the results of passed checks.
hold_lock
printf '%s\n' "$2" >"$root/$1/passed.new"
mv "$root/$1/passed.new" "$root/$1/passed.json"
