# record STACK RELEASE: print the manifest that came with a release.
[ -f "$root/$1/records/$2.json" ] || exit 0
section manifest
cat "$root/$1/records/$2.json"
