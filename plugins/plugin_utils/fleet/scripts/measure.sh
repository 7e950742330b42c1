# measure PATH...: print the kilobytes that each takes in ~/crossfleet.
cd "$root"
section sizes
du -sk "$@" || : # it counts what it can read
