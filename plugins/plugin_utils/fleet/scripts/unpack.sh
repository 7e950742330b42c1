# unpack STACK RELEASE VERSION FOLDER BASE CHUNK...: make a release from the chunks, each named by its hash.
#
# Together they are gzipped tar files that hold FOLDER, the manifest and, with a BASE release to start from,
# the list of its paths to drop, new names for its files, and patches against them.
# If BASE is RELEASE, that release is mended where it stands.
hold_lock
cd "$root/$1"
stack=$1 release=$2 version=$3 folder=$4 base=$5
shift 5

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
if [ "$base" = "$release" ]; then
    tree=releases/$release
    flush .
elif [ -n "$base" ]; then
    # A copy, not links, so that a change to one release never reaches another.
    tree=staging/.tree
    cp -a "releases/$base" "$tree"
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
    find "$tree" -type d ! -perm -700 -exec chmod u+rwx {} \;
    (cd "$tree" && exec xargs -0r rm -rf --) <staging/.drop
    cp -al "staging/$folder/." "$tree"
    remove "staging/$folder"
fi
relocate "$tree" "$root/$stack/releases/$release"

fingerprint "$tree" >staging/.seal
[ -z "$version" ] || printf '%s\n' "$version" >staging/.version
flush .
mv staging/.manifest "records/$release.json"
mv staging/.seal "records/$release.seal"
[ -z "$version" ] || mv staging/.version "records/$release.version"
[ "$base" = "$release" ] || mv -T "$tree" "releases/$release"
sync_only releases records
trap 'write_lease "$controller"; section end' EXIT
remove staging
