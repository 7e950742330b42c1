# Goes before every script. The scripts use only what Ubuntu 14.04 and a minimal Debian have,
# and prefer the shell's built-ins, since each process is slow on a small board.
#
# ~/crossfleet/
#   .lock                      who is changing the board, and when they last spoke
#   .job, .work/               the running check or hook, its log, the checks' scratch folders, and a project's tests
#   STACK/current              a link to the live release
#   STACK/applied, config      links to the live settings, and to their config folder
#   STACK/pending              while an activation is unconfirmed, a link that names the last good revision
#   STACK/recovery/            meanwhile, what the next boot runs to take a service back
#   STACK/recovered            a link that names the revision which a boot took back
#   STACK/healthy              a link that names a revision, and the hash of the health check that it has passed
#   STACK/settings/HASH/       an app's unit, environment, config and checks on this board
#   STACK/passed.json          the results of passed checks
#   STACK/releases/RELEASE/    appears whole and goes whole, each in one rename
#   STACK/records/RELEASE.*    its manifest (.json), fingerprint (.seal), version (.version) and age (.lineage)
#   STACK/records/*.before     a link that names the revision which this one replaced
#   STACK/records/HASH.files   the paths that a set of settings came with
#   STACK/records/.spare/      empty files, which a full card gives up for the links of a rollback
#   STACK/datasets/HASH/       a model's inputs with labels, kept while a release names them
#   STACK/data/                an app's own files, which no step touches
#   STACK/rescued/             what was written in releases and settings that have been repaired or pruned
#   STACK/incoming/            the chunks of an upload
#   STACK/staging/             a release being put together or taken apart
#
# A revision is what is live: RELEASE, or RELEASE-HASH if it has settings.
set -eu
mark=$1 controller=$2
shift 2
root=$HOME/crossfleet
PATH=$PATH:/usr/bin:/bin
LC_ALL=C
export LC_ALL
unset CDPATH GZIP TAR_OPTIONS
umask 022

# A reply is made of sections. Whatever is outside them, such as a profile's greeting, is ignored.
section() {
    printf '\n%s %s\n' "$mark" "$1"
}
trap 'section end' EXIT

# Wait until a folder's file system has all its data on the card. Before coreutils 8.24, sync takes no folder.
flush() {
    sync -f "$1" 2>/dev/null || sync
}

# Wait until these files, or these folders' lists of names, are on the card. An old sync does everything.
sync_only() {
    sync "$@" 2>/dev/null || sync
}

# Make or move a link in one rename.
point() {
    ln -sfn "$2" "$1.new"
    mv -T "$1.new" "$1"
}

# put FILE <CONTENT: after a power cut, the file is as it was before or is whole.
put() {
    cat -u >"$1.new" || return 1
    sync_only "$1.new"
    mv -T "$1.new" "$1"
    sync_only "${1%/*}"
}

# Set `now` to the seconds since the boot, since the clock may be wrong.
read_uptime() {
    IFS=. read -r now _ </proc/uptime
}

remove() {
    rm -rf "$@" 2>/dev/null || { chmod -Rf u+rwx "$@" || :; rm -rf "$@"; }
}

# Let the login change all of its own folders below this one, whatever chmod has done to them.
open_folders() {
    find "$1" -type d ! -perm -700 -exec chmod u+rwx {} \; 2>/dev/null || :
}

# Changes when any file in a folder does, yet reads none of them: no program can set back a ctime.
fingerprint() {
    find "$1" -mindepth 1 \( -type d -printf '%P\0' -o -printf '%P %y %m %s %C@\0' \) | cksum
}

# list_settings FOLDER: a file that others could read, or that is no plain file, gets no hash. Nor does a closed folder.
list_settings() {
    (cd "$1" && find . ! \( -type d -readable -executable \) \( -type f -perm 600 -exec sha256sum {} + -o -print \)) || :
}

# Whether a folder's file system has a megabyte free, and a hundred inodes if it counts those.
has_room() {
    [ $(($(stat -f -c '%a * %S >= 1048576 && (%d >= 100 || %c == 0)' "$1"))) = 1 ]
}
