# prune STACK PATH...: remove releases and settings, but never the live ones, and the note of a recovery.
# One in which something has been written is rescued instead. The datasets that no release names any more go too.
hold_lock
cd "$root/$1"
shift

is_untouched() {
    case $1 in
    releases/*) [ "$(fingerprint "$1")" = "$(grep -hs '' "records/${1#*/}.seal")" ] ;;
    settings/*) [ "$(printf %s "$(list_settings "$1" | sort)" | sha256sum | cut -b 1-16)" = "${1#*/}" ] ;;
    esac
}

live=$(readlink current || :) applied=$(readlink applied || :)
for path; do
    case $path in
    "$live" | "$applied") continue ;;
    recovered) rm -f recovered && continue ;;
    esac
    if is_untouched "$path"; then
        [ -w "$path" ] || chmod u+w "$path"
        mv -T "$path" staging
        # No power cut may leave a release half removed under its own name.
        sync_only . releases
    else
        rm -f "records/${path#*/}.seal" # on a full card, this makes room for the folder `rescued`
        rescue_whole "$path"
    fi
    case $path in
    releases/*) remove staging "records/${path#*/}"* ;;
    *) remove staging "records/${path#*/}.files" ;;
    esac
done

for path in datasets/*; do
    if [ -d "$path" ] && ! grep -qs "${path#*/}" records/*.json; then
        mv -T "$path" staging
        remove staging
    fi
done
