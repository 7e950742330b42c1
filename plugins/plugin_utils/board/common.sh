# The start of the program that runs on a board. program.py joins the parts, and apply.sh has the table of its states.
# It uses only what Ubuntu 14.04 and a minimal Debian have, and prefers the shell's built-ins, since each process is
# slow on a small board.
#
# ~/crossfleet/
#   .bin/HASH                  this program
#   .lock                      who is changing the board, and when they last spoke
#   .job                       locked for as long as an order or a check runs
#   .work/                     the order with its report, the running check, and the checks' scratch folders
#   .RELEASE                   by its first 8 digits, a link to a release whose path is too long for its programs
#   .incoming/                 the chunks of a payload
#   .confirmed                 while several stacks are being confirmed, a link that names their order
#   .pull/, .bin/pull          on a board that fetches its own orders; pull.sh lists what they hold
#   .dev/STACK/                what the playbook dev runs; dev.sh lists what it holds
#   .sets                      the revisions that have been live together
#   STACK/current              a link to the live release
#   STACK/applied, config      links to the live settings, and to their config folder
#   STACK/pending              while a switch is unconfirmed, a link that names its order and the last good revision
#   STACK/recovery/            meanwhile, what the next boot runs to take a service back
#   STACK/recovered            a link that names the revision which a boot took back
#   STACK/restart_due          there from a repair of the live files until the service has started again
#   STACK/healthy              a link that names a revision, and the hash of the health check that it has passed
#   STACK/settings/HASH/       an app's units, environment, config and checks on this board, and what it uses
#   STACK/passed/KEY           an empty file for each plain check that has passed
#   STACK/passed.json          the results of the passed checks that the controller has judged
#   STACK/releases/RELEASE/    appears whole and goes whole, each in one rename
#   STACK/records/RELEASE.*    its manifest (.json), fingerprint (.seal), versions (.version) and age (.lineage)
#   STACK/records/*.before     a link that names the revision which this one replaced
#   STACK/records/HASH.files   the paths that a set of settings came with
#   STACK/records/.spare/      empty files, which a full card gives up for the links of a rollback
#   STACK/datasets/HASH/       a model's inputs with labels, kept while a release names them
#   STACK/data/                an app's own files, which no step touches
#   STACK/logs/                what keep_log.sh has saved of its services' journals, and how one has last failed
#   STACK/rescued/             what was written in releases and settings that have been repaired or pruned
#   STACK/staging/             a release being put together or taken apart
#
# A revision is what is live: RELEASE, or RELEASE-HASH if it has settings.
set -eu
root=$HOME/crossfleet
PATH=$PATH:/usr/bin:/bin
LC_ALL=C
export LC_ALL
unset CDPATH GZIP TAR_OPTIONS
umask 022
holds_lock=false
has_read_all=false

# A reply is made of sections. Whatever is outside them, such as a profile's greeting, is ignored.
section() {
    printf '\n%s %s\n' "$mark" "$1"
}

# A command ends with this, however it ends. The controller cannot read a reply until it has sent all of its data.
end_reply() {
    ! $holds_lock || pause
    $has_read_all || cat >/dev/null
    section end
}

# is_among WORD LIST: the list has spaces between its words.
is_among() {
    case " $2 " in
    *" $1 "*) ;;
    *) return 1 ;;
    esac
}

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

# Set `now` to the seconds since the boot, since the clock may be wrong, and `hundredths` to the rest.
read_uptime() {
    IFS='. ' read -r now hundredths _ </proc/uptime
}

remove() {
    rm -rf "$@" 2>/dev/null || { chmod -Rf u+rwx "$@" || :; rm -rf "$@"; }
}

# Let the login change all of its own folders below this one, whatever chmod has done to them.
open_folders() {
    find "$1" -type d ! -perm -700 -exec chmod u+rwx {} \; 2>/dev/null || :
}

# Changes when any file in a folder does, yet reads none of them: no program can set back a ctime.
# A launcher moves the link to the data folder, which is no change.
fingerprint() {
    find "$1" -mindepth 1 ! -path '*/.crossfleet/here/data*' \( -type d -printf '%P\0' -o -printf '%P %y %m %s %C@\0' \) | cksum
}

# list_settings FOLDER: a file that others could read, or that is no plain file, gets no hash. Nor does a closed folder.
list_settings() {
    (cd "$1" && find . ! \( -type d -readable -executable \) \( -type f -perm 600 -exec sha256sum {} + -o -print \)) || :
}

# Whether a folder's file system has a megabyte free, and a hundred inodes if it counts those.
has_free_space() {
    [ $(($(stat -f -c '%a * %S >= 1048576 && (%d >= 100 || %c == 0)' "$1"))) = 1 ]
}
