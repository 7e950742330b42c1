#!/bin/sh
# enter.sh VIEW CACHE LAYERS COMMAND...: run a command in what looks like the board. unshare has made the namespaces.
#
# LAYERS go over /usr, the topmost first. What the command writes to the system's folders ends in VIEW/installed,
# and never in the builder's own.
set -eu
view=$1 cache=$2 layers=$3 folder=$PWD
shift 3
mount() { /bin/mount --no-canonicalize --no-mtab "$@"; }

cd "$view"
mount -t tmpfs tmpfs changes
# The mounts below may cover the cache. This stays the working folder, by which it is found again.
cd "$cache"

# From Linux 6.7 a user namespace has a binfmt_misc of its own. Before, the builder's registration of QEMU serves.
if mount -t binfmt_misc binfmt_misc /proc/sys/fs/binfmt_misc 2>/dev/null; then
    cat "$view/binfmt" >/proc/sys/fs/binfmt_misc/register
fi
mount --bind "$view/cpuinfo" /proc/cpuinfo 2>/dev/null || :

cover() {
    mkdir -p "$view/changes/new/$1" "$view/changes/work/$1" "$view/installed/$1"
    mount -t overlay -o "lowerdir=$view/installed/$1:$2/$1,upperdir=$view/changes/new/$1,workdir=$view/changes/work/$1" overlay "/$1"
}
for top in etc opt srv var; do
    [ -d "/$top" ] || continue
    # An overlay is refused if the folder has mounts of its own, or holds the cache.
    cover "$top" "" 2>/dev/null || { mount --rbind "/$top" "/$top" && mount -o remount,bind,ro "/$top"; }
    case $cache in
    "/$top"/*) mount --rbind . "$cache" ;;
    esac
done
cover usr "$layers:"

cd "$folder"
status=0
"$@" || status=$?

find "$view/changes/new" -type c -delete # the overlay's marks of deleted files
rm -rf "$view/changes/new/var/tmp" "$view/changes/new/var/cache"
cp -dR --preserve=mode --remove-destination "$view/changes/new/." "$view/installed"
exit "$status"
