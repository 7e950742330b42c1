# read_checks STACK HASH: print the list of the checks in a set of settings.
[ -e "$root/$1/settings/$2/checks.json" ] || exit 0
section checks
cat "$root/$1/settings/$2/checks.json"
