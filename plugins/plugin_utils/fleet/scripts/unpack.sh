# unpack STACK RELEASE VERSION LINEAGE FOLDER BASE FINGERPRINT CHUNK...: make a release from the chunks, each named by its hash.
#
# Together they are gzipped tar files that hold FOLDER, the manifest and, with a BASE release to start from,
# the lists of its paths to skip and to drop, new names for its files, and patches against them.
# If BASE is RELEASE, that release is repaired where it stands, unless it has a folder that the login cannot move.
#
# FINGERPRINT is the base's, from when those lists were made. If an app may have written there since, the new release
# gets no seal, and the reply has the section `unsealed`.
hold_lock
cd "$root/$1"
stack=$1 release=$2 version=$3 lineage=$4 folder=$5 base=$6 seen=$7
shift 7
is_exact=true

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

section corrupt
corrupt=$(cd incoming && md5sum "$@" 2>/dev/null | while read -r hash chunk; do
    [ "$hash" = "$chunk" ] || { rm "$chunk"; echo "$chunk"; }
done)
[ -z "$corrupt" ] || { echo "$corrupt"; exit 0; }

# Whatever goes wrong, give the card its space back.
trap 'remove staging; write_lease "$controller"; section end' EXIT
mkdir staging
(cd incoming && exec cat "$@") |
    tar -xzpif - -C staging --no-same-owner --warning=no-timestamp
rm -r incoming # before the flush, which would write the chunks to the card

tree=staging/$folder
if [ "$base" = "$release" ] && [ -z "$(find "releases/$base" -type d ! -uid "$(id -u)" 2>/dev/null)" ]; then
    tree=releases/$release is_exact=false
    rm -f "records/$release.seal"
    open_folders "$tree"
    flush .
elif [ -n "$base" ]; then
    tree=staging/.tree
    copy_base
    unrelocate "$tree"
    [ ! -f staging/.moves ] || tar -xf staging/.moves -C staging
fi
section bad_patches
is_patched=true
for patch in staging/.patches/*; do
    [ ! -d "$patch" ] || apply_patch "$patch" 2>/dev/null || { echo "${patch##*/}"; is_patched=false; }
done
$is_patched || exit 0
if [ -n "$base" ]; then
    if [ "$tree" = "releases/$release" ]; then
        rescue_from "$tree" <staging/.drop
    else
        (cd "$tree" && exec xargs -0r rm -rf --) <staging/.drop
    fi
    cp -al "staging/$folder/." "$tree"
    remove "staging/$folder"
fi
relocate "$tree" "$root/$stack/releases/$release"

if $is_exact; then
    fingerprint "$tree" >staging/.seal
else
    section unsealed
fi
[ -d records/.spare ] || { mkdir records/.spare && (cd records/.spare && touch 1 2 3 4 5 6 7 8); }
[ -z "$version" ] || printf '%s\n' "$version" >staging/.version
[ -z "$lineage" ] || printf '%s\n' "$lineage" >staging/.lineage
flush .
mv staging/.manifest "records/$release.json"
! $is_exact || mv staging/.seal "records/$release.seal"
[ -z "$version" ] || mv staging/.version "records/$release.version"
[ -z "$lineage" ] || mv staging/.lineage "records/$release.lineage"
if [ "$tree" != "releases/$release" ]; then
    [ ! -d "releases/$release" ] || rescue_whole "releases/$release"
    mv -T "$tree" "releases/$release"
fi
sync_only releases records
trap 'write_lease "$controller"; section end' EXIT
remove staging
