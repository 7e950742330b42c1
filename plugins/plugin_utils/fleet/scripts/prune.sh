# prune STACK PATH...: remove releases and settings, but never the live ones, and the note of a recovery.
# The datasets that no release names any more go too.
hold_lock
cd "$root/$1"
shift

live=$(readlink current || :) applied=$(readlink applied || :)
for path; do
    case $path in
    "$live" | "$applied") continue ;;
    releases/*) records=records/${path#*/} ;;
    *) records= ;;
    esac
    mv -T "$path" staging
    # No power cut may leave a release half removed under its own name.
    sync_only . releases
    remove staging ${records:+"$records"*}
done

for path in datasets/*; do
    if [ -d "$path" ] && ! grep -qs "${path#*/}" records/*.json; then
        mv -T "$path" staging
        remove staging
    fi
done
