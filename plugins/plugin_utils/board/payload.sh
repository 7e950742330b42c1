# All bytes reach a board as chunks, named STACK@MD5. A parcel's chunks are, together, gzipped tar files.
# What arrives before a cut is kept. A parcel that the controller must look at again says why, and ends with `wait_code`.
incoming=$root/.incoming hash_chunks=md5sum

describe_chunks() {
    section chunks
    [ ! -d "$incoming" ] || find "$incoming" -type f -printf '%f %s\n'
}

# drop_chunks CHUNK...
drop_chunks() {
    hold_lock
    (cd "$incoming" && rm -f -- "$@")
}

remove_chunks() {
    rm -f "$incoming/$stack"@*
}

# receive CHUNK BYTES <DATA: add to a chunk. The mark follows the data, unless the connection was cut.
receive() {
    hold_lock
    [ -d "$incoming" ] || mkdir -m 700 "$incoming"
    exec 7>>"$incoming/$1"
    pause
    head -c "$2" >&7
    exec 7>&-
    read -r line
    [ "$line" = "$mark" ]
}

# parcel FUNCTION ARGUMENT...: one line of a payload.
parcel() {
    attempt "$@"
    case $exit_code in
    0) ;;
    "$wait_code") is_unpacked=false ;;
    *) exit "$exit_code" ;;
    esac
}

# unpack_now FUNCTION ARGUMENT...: for a parcel that a judge or a benchmark needs, and no order.
unpack_now() {
    hold_lock
    make_work
    pause
    parcel "$@"
    describe_chunks
}

# require_intact PARCEL CHUNK...: remove the chunks that do not match their names.
require_intact() {
    label=$1
    shift
    corrupt=$(cd "$incoming" && "$hash_chunks" "$@" | while read -r hash chunk; do
        [ "$hash" = "${chunk##*@}" ] || { rm -f "$chunk"; echo "$chunk"; }
    done)
    [ -n "$corrupt" ] || return 0
    section "$label corrupt"
    exit "$wait_code"
}

# extract FOLDER CHUNK...: the chunks go before any flush, which would write them to the card.
extract() {
    destination=$1
    shift
    (cd "$incoming" && exec cat "$@") | tar -xzpif - -C "$destination" --no-same-owner --warning=no-timestamp
    (cd "$incoming" && exec rm -f "$@")
}

# unpack_release STACK RELEASE VERSION LINEAGE FOLDER BASE FINGERPRINT CHUNK...
#
# The parcel holds FOLDER, the manifest and, with a BASE release to start from, the lists of its paths to skip
# and to drop, new names for its files, and patches against them.
# If BASE is RELEASE, that release is repaired where it stands, unless it has a folder that the login cannot move.
#
# FINGERPRINT is the base's, from when those lists were made. If an app may have written there since, the new release
# gets no seal, and the controller compares it with its manifest.
unpack_release() {
    stack=$1 release=$2 version=$3 lineage=$4 folder=$5 base=$6 seen=$7
    shift 7
    require_intact "$stack release" "$@"
    mkdir -p "$root/$stack/releases" "$root/$stack/records" "$root/$stack/staging"
    cd "$root/$stack"
    trap 'remove staging' EXIT # whatever goes wrong, the card gets its space back
    extract staging "$@"

    tree=staging/$folder is_exact=true
    [ -z "$base" ] || build_on_base
    relocate_release
    [ -n "$base" ] || [ ! -d "releases/$release" ] || mend_release
    install_release
    $is_exact || { section "$stack release unsealed"; exit "$wait_code"; }
}

# A board that pulls gets the whole of a release that has drifted, since no controller has compared its files.
mend_release() {
    note_repair "$release"
    [ -z "$(find "releases/$release" -type d ! -uid "$(id -u)" 2>/dev/null)" ] || return 0
    rm -f "records/$release.seal"
    flush .
    mend "releases/$release" "$tree"
    tree=releases/$release
}

# In a long home, the programs know the release by a short link.
relocate_release() {
    known_as=$root/$stack/releases/$release
    if [ -f "$tree/.crossfleet/placeholder" ] && read -r placeholder _ <"$tree/.crossfleet/placeholder" &&
        ! padded "$known_as" "$placeholder" >/dev/null; then
        known_as=$(short_link "$release")
        point "$known_as" "$stack/releases/$release"
    fi
    relocate "$tree" "$known_as"
}

short_link() {
    printf '%s/.%.8s' "$root" "$1"
}

build_on_base() {
    [ "$base" != "$release" ] || [ -z "$(find "$tree" -mindepth 1 -print -quit)" ] || note_repair "$release"
    if [ "$base" = "$release" ] && [ -z "$(find "releases/$base" -type d ! -uid "$(id -u)" 2>/dev/null)" ]; then
        tree=releases/$release is_exact=false
        rm -f "records/$release.seal"
        open_folders "$tree"
        flush .
        rescue_from "$tree" <staging/.drop
    else
        tree=staging/.tree
        copy_base
        unrelocate "$tree"
        [ ! -f staging/.moves ] || tar -xf staging/.moves -C staging
        apply_patches
        (cd "$tree" && exec xargs -0r rm -rf --) <staging/.drop
    fi
    cp -al "staging/$folder/." "$tree"
    remove "staging/$folder"
}

# note_repair HASH: what runs from this release or these settings, or uses them, must start again, whatever this order comes to.
note_repair() {
    read_live "$stack"
    is_among "$1" "${live%-*} ${live#*-}" || return 0
    ! has_service "$stack" "$live" || : >restart_due
    for list in "$root"/*/applied/uses; do
        ! grep -qsF " $stack " "$list" || : >"${list%/applied/uses}/restart_due"
    done
}

# note_restart STACK: root has put back something on which its services may depend.
note_restart() {
    hold_lock
    read_live "$1"
    ! has_service "$1" "$live" || : >"$root/$1/restart_due"
}

# A copy, not links, so that a change to one release never reaches another. What it skips may be huge or unreadable.
copy_base() {
    mkdir "$tree"
    { (cd "releases/$base" && find . -mindepth 1 -print0 2>/dev/null) || :; cat staging/.skip staging/.skip; } |
        sort -z | uniq -zu >staging/.copy
    { tar -cf - -C "releases/$base" --mode=u+w --no-recursion --no-unquote --null -T - <staging/.copy && rm staging/.copy; } |
        tar -xpf - -C "$tree" --no-same-owner --warning=no-timestamp
    if [ "$(fingerprint "releases/$base")" = "$seen" ]; then
        [ ! -e staging/.copy ] # which tells that the first tar has succeeded too
    else
        is_exact=false
    fi
}

apply_patches() {
    bad_patches=
    for patch in staging/.patches/*; do
        [ ! -d "$patch" ] || apply_patch "$patch" 2>/dev/null || bad_patches="$bad_patches ${patch##*/}"
    done
    [ -n "$bad_patches" ] || return 0
    section "$stack release bad_patches"
    echo "$bad_patches"
    exit "$wait_code"
}

# apply_patch FOLDER: patches.py describes its files. It fails unless the result has the right hash.
apply_patch() (
    cd "$1" || exit
    if [ -s fixes ]; then
        # A fix goes before its line, and pushes the wrong bytes out.
        print_pieces | base64 -w 4 | paste -d '\0' fixes - | cut -b 1-4 | base64 -d
    else
        print_pieces
    fi >result
    sha256sum -c --status sum && touch -r sum result
)

print_pieces() {
    while read -r file offset length; do
        dd if="$file" iflag=skip_bytes,count_bytes bs=1M skip="$offset" count="$length"
    done <steps
}

# Give the tree and its records their names, once they are on the card.
install_release() {
    ! $is_exact || fingerprint "$tree" >staging/.seal
    [ -d records/.spare ] || { mkdir records/.spare && (cd records/.spare && touch 1 2 3 4 5 6 7 8); }
    [ -z "$version" ] || [ -e "records/$release.version" ] || printf '%s\n' "$version" >staging/.version
    [ -z "$lineage" ] || printf '%s\n' "$lineage" >staging/.lineage
    flush .
    mv staging/.manifest "records/$release.json"
    for record in seal version lineage; do
        [ ! -e "staging/.$record" ] || mv "staging/.$record" "records/$release.$record"
    done
    if [ "$tree" != "releases/$release" ]; then
        [ ! -d "releases/$release" ] || rescue_whole "releases/$release"
        mv -T "$tree" "releases/$release"
    fi
    sync_only releases records
}

# seal STACK RELEASE FINGERPRINT: note that a release matched its manifest when it had this fingerprint.
# A seal only saves time, so a full card does without.
seal() {
    ! has_free_space "$root" || printf '%s\n' "$3" | put "$root/$1/records/$2.seal"
}

# label_release KIND TEXT KEPT: note a version or the lineage of the stack's release, after so many earlier ones.
label_release() {
    record=records/${revision%-*}.$1 noted=
    [ ! -f "$record" ] || while IFS= read -r line; do noted=$line; done <"$record"
    [ -n "$2" ] && [ "$2" != "$noted" ] || return 0
    { grep -svxF -e "$2" "$record" | tail -n "$3" && printf '%s\n' "$2"; } | put "$record"
}

# unpack_settings STACK HASH CHUNK...: put an app's settings beside its releases, or mend them where they stand.
unpack_settings() {
    stack=$1 folder=settings/$2
    shift 2
    require_intact "$stack settings" "$@"
    mkdir -p "$root/$stack/records"
    cd "$root/$stack"
    umask 077
    trap 'remove staging' EXIT
    mkdir -p staging/config settings
    extract staging "$@"
    (cd staging && find . -type f) >"records/${folder#*/}.files"
    note_repair "${folder#*/}"
    flush .

    # The login cannot move another user's folder, but it can move what holds that.
    [ -z "$(find "$folder" -type d ! -uid "$(id -u)" 2>/dev/null)" ] || rescue_whole "$folder"
    if [ -d "$folder" ]; then
        mend "$folder" staging
    else
        mv -T staging "$folder"
        sync_only settings
    fi
}

# mend FOLDER SOUND_COPY: file by file, as a service may be reading them. A launcher's link to the data folder stays.
mend() {
    open_folders "$1"
    open_folders "$2"
    # shellcheck disable=SC2016
    (cd "$1" && find . -mindepth 1 ! -path './.crossfleet/here/data*' -exec sh -c '
        for path; do
            if [ -L "$path" ] || [ -L "$0/$path" ]; then
                [ "$(readlink "$path")" = "$(readlink "$0/$path")" ]
            elif [ -f "$path" ] && [ -f "$0/$path" ]; then
                [ "$(sha256sum <"$path")" = "$(sha256sum <"$0/$path")" ]
            else
                [ -d "$path" ] && [ -d "$0/$path" ]
            fi || printf "%s\0" "$path"
        done' "$root/$stack/$2" {} +) | rescue_from "$1"
    (cd "$2" && find . -type d -exec mkdir -p "$root/$stack/$1/{}" \; -o -exec mv -fT {} "$root/$stack/$1/{}" \;)
    flush .
}

# unpack_dataset STACK NAME CHUNK...: it appears whole, in one rename.
unpack_dataset() {
    stack=$1 dataset=datasets/$2
    shift 2
    require_intact "$stack dataset" "$@"
    cd "$root/$stack"
    trap 'remove staging' EXIT
    mkdir -p staging datasets
    extract staging "$@"
    sums=$(cd staging && find . -type f -exec md5sum {} +)
    printf '%s\n' "$sums" >staging/.md5
    flush staging
    remove "$dataset"
    mv -T staging "$dataset"
}

# unpack_tests STACK RELEASE PLACEHOLDER CHUNK...: put a project's own tests in the scratch folder, ready to start.
unpack_tests() {
    stack=$1 release=$2 tests_placeholder=$3 tests=$root/.work/$1.tests
    shift 3
    require_intact "$stack tests" "$@"
    remove "$tests"
    mkdir "$tests"
    extract "$tests" "$@"

    if read_place "$root/$stack/releases/$release" && own_place=$(padded "$tests/tests" "$tests_placeholder"); then
        cd "$tests/tests"
        find . -type f -print0 | replace_in . "$placeholder" "$place"
        find . -type f -print0 | replace_in . "$tests_placeholder" "$own_place"
    else
        section home_too_long
    fi
}

# unpack_trial STACK FOLDER CHUNK...: put a distribution in the scratch folder, in place of the one that was tried before.
unpack_trial() {
    stack=$1 folder=$2 trials=$root/.work/releases
    shift 2
    require_intact "$stack trial" "$@"
    remove "$trials"
    mkdir -p "$trials/.new"
    extract "$trials/.new" "$@"
    mv -T "$trials/.new/$folder" "$trials/$stack"
    section cores
    nproc
}

# unpack_trial_dataset STACK NAME CHUNK...: put a dataset in the scratch folder, where each trial finds it.
unpack_trial_dataset() {
    stack=$1 dataset=$root/.work/datasets/$2
    shift 2
    require_intact "$stack trial_dataset" "$@"
    mkdir -p "$dataset"
    extract "$dataset" "$@"
}
