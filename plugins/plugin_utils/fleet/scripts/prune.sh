# prune STACK RELEASE...: remove releases, but never the live one.
hold_lock
cd "$root/$1"
shift

live=$(readlink current || :)
for release; do
    [ "releases/$release" != "$live" ] || continue
    mv -T "releases/$release" staging
    remove staging "records/$release".*
done
