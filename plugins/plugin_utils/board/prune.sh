# A stack's history, and removing what lies beyond it. Most of these run in the stack's folder.
# What an app or a person wrote in a release or in settings is moved to `rescued`. rescue.py reads the sections.

# Set `live`, and set `fallback` to the last good revision: the live one, unless that is unconfirmed.
read_fallback() {
    read_live "$stack"
    has_release "$live" || live=
    fallback=$live
    if [ -L "$root/$stack/pending" ]; then
        fallback=$(readlink "$root/$stack/pending")
        fallback=${fallback##*/}
        has_release "$fallback" || fallback=
    fi
}

# has_release REVISION
has_release() {
    case $1 in
    '' | *[!0-9a-f-]*) return 1 ;;
    *) [ -d "$root/$stack/releases/${1%-*}" ] ;;
    esac
}

# has_revision REVISION
has_revision() {
    case $1 in
    *-*) has_release "$1" && [ -d "$root/$stack/settings/${1#*-}" ] ;;
    *) has_release "$1" ;;
    esac
}

# read_history REVISION: set `history` to it and those that rollback after rollback would reach.
# The links go on through revisions whose settings have been pruned.
read_history() {
    history='' visited='' earlier=$1
    while has_release "$earlier" && ! is_among "$earlier" "$visited"; do
        visited="$visited $earlier"
        ! has_revision "$earlier" || history="$history $earlier"
        [ -L "records/$earlier.before" ] || break
        earlier=$(readlink "records/$earlier.before")
        earlier=${earlier##*/}
    done
}

# Put `revision` at the head of the history, and take it out further down. Going back adds nothing to the history.
note_history() {
    [ "$kind" = deploy ] && [ "$fallback" != "$revision" ] && [ -n "$fallback" ] || return 0
    read_history "$fallback"
    later=$revision
    for earlier in $history; do
        [ "$earlier" != "$revision" ] || continue
        link=records/$later.before
        [ "$(readlink "$link" || :)" = "../releases/$earlier" ] || point "$link" "../releases/$earlier"
        later=$earlier
    done
    [ ! -L "records/$later.before" ] || rm "records/$later.before"
    sync_only records
}

# read_surplus KEEP: set `surplus` to the folders that can go, with those of releases that never went live.
# It spares `revision`, the newest revisions of the history, and the newest revision of each of its newest releases.
read_surplus() {
    read_fallback
    read_history "$fallback"
    kept="$live $fallback $revision" revisions='' releases='' revision_count=0 release_count=0
    for each in $live $history; do
        ! is_among "$each" "$revisions" || continue
        revisions="$revisions $each" revision_count=$((revision_count + 1))
        [ "$revision_count" -gt "$1" ] || kept="$kept $each"
        ! is_among "${each%-*}" "$releases" || continue
        releases="$releases ${each%-*}" release_count=$((release_count + 1))
        [ "$release_count" -gt "$1" ] || kept="$kept $each"
    done
    read_folders_but "$kept"
}

# read_folders_but REVISIONS: set `surplus` to the folders of all other releases and settings.
read_folders_but() {
    spared='' surplus=''
    for each in $1; do
        spared="$spared releases/${each%-*} settings/${each#*-}"
    done
    for path in releases/???????????????? settings/????????????????; do
        case ${path#*/} in
        *[!0-9a-f]*) ;; # a person's
        *) is_among "$path" "$spared" || surplus="$surplus $path" ;;
        esac
    done
}

# measure_surplus STACK REVISION KEEP: print the kilobytes that pruning would free.
measure_surplus() (
    stack=$1 revision=$2
    cd "$root/$stack" 2>/dev/null || exit 0
    read_surplus "$3"
    section sizes
    # shellcheck disable=SC2086
    [ -z "$surplus" ] || du -sk $surplus || :
)

prune_stack() {
    read_surplus "$keep"
    discard_surplus
}

# A folder in which something has been written is rescued instead. The datasets that no release names any more go too.
discard_surplus() {
    [ -n "$surplus" ] || return 0
    for path in $surplus; do
        # shellcheck disable=SC3013
        if [ "$path" -ef current ] || [ "$path" -ef applied ]; then continue; fi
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
        releases/*) remove staging "records/${path#*/}"* "$(short_link "${path#*/}")" ;;
        *) remove staging "records/${path#*/}.files" ;;
        esac
    done

    for path in datasets/*; do
        if [ -d "$path" ] && ! grep -qs "${path#*/}" records/*.json; then
            mv -T "$path" staging
            remove staging
        fi
    done
}

is_untouched() {
    case $1 in
    releases/*) [ "$(fingerprint "$1")" = "$(grep -hs '' "records/${1#*/}.seal")" ] ;;
    settings/*) [ "$(printf %s "$(list_settings "$1" | sort)" | sha256sum | cut -b 1-16)" = "${1#*/}" ] ;;
    esac
}

# Leave nothing live, and remove all that is ours. The app's own files go only if the order says so.
remove_stack() {
    section "$stack found"
    rm -f current applied

    if ! $with_data; then
        read_folders_but ''
        discard_surplus
        # What is left there is a person's.
        for folder in releases settings; do
            [ ! -d "$folder" ] || rmdir "$folder" 2>/dev/null || rescue_whole "$folder"
        done
    fi
    # No power cut may leave a release half removed under its own name.
    [ ! -d releases ] || mv -T releases staging
    sync_only .
    remove config datasets healthy logs passed passed.json pending records recovered recovery restart_due settings staging ./*.new
    remove "$root/.dev/$stack/release" "$root/.dev/$stack/session"
    ! $with_data || remove data rescued "$root/.dev/$stack"
    find "$root" -maxdepth 1 -name '.*' -lname "$stack/releases/*" -delete
    rmdir "$root/$stack" 2>/dev/null || section "$stack left"
    sync_only "$root"
}

# name_rescue FOLDER: set `rescue` to a path that is not in use.
name_rescue() {
    serial=1
    while [ -e "rescued/${1##*/}.$serial" ]; do
        serial=$((serial + 1))
    done
    rescue=rescued/${1##*/}.$serial
}

# rescue_from FOLDER <PATHS: each path starts with ./ and ends with a NUL. A folder comes before what it holds.
rescue_from() {
    name_rescue "$1"
    # shellcheck disable=SC2016
    xargs -0r sh -ec '
        from=$0 to=$1
        shift
        umask 077
        for path; do
            [ -e "$from/$path" ] || [ -L "$from/$path" ] || continue
            [ -d "$to/${path%/*}" ] || mkdir -p "$to/${path%/*}"
            mv -T "$from/$path" "$to/$path"
        done' "$1" "$rescue"
    [ ! -d "$rescue" ] || section "$stack $rescue"
}

# rescue_whole FOLDER: one rename, which works whoever owns what is inside.
# For a release, the section holds its manifest, so that the controller can have the release's own files deleted.
rescue_whole() {
    name_rescue "$1"
    (umask 077 && mkdir -p rescued)
    open_folders "$1"
    mv -T "$1" "$rescue"
    sync_only rescued "$(dirname "$1")"
    true >"$job/follow_up" || :
    section "$stack $rescue"
    [ -f "records/${1##*/}.json" ] || return 0
    if ${is_pulled:-false}; then
        thin_alone "$rescue" "records/${1##*/}.json"
    else
        cat "records/${1##*/}.json"
    fi
}

# thin STACK FOLDER PATH...: delete a release's own files from a rescued folder, and say whether any other is left.
thin() {
    hold_lock
    cd "$root/$1"
    folder=$2
    shift 2
    # What belongs to another user stays.
    printf '%s\0' .crossfleet/here "$@" | (cd "$folder" && exec xargs -0r rm -rf --) || :
    find "$folder" -depth -type d -empty -delete || :
    if [ -d "$folder" ]; then
        section left
    else
        rmdir --ignore-fail-on-non-empty rescued
    fi
}
