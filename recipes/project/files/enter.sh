#!/bin/sh
# enter.sh VIEW LAYERS COMMAND...: run a command in what looks like the board. unshare has made the namespaces.
#
# The root is new. It has the builder's /etc, /usr and /var, with LAYERS over /usr, the topmost first. What the command
# writes there ends in VIEW/installed, and never in the builder's own. VIEW/mounts lists all else that the root has,
# each as a line with what to mount and a line with where.
set -eu
view=$1 layers=$2 folder=$(pwd -P)
shift 2
mount() { /bin/mount --no-canonicalize --no-mtab "$@"; }

cd "$view"
mount -t tmpfs tmpfs changes
mount -t tmpfs tmpfs root

# From Linux 6.7 a user namespace has a binfmt_misc of its own. Before, the builder's registration of QEMU serves.
if [ -e binfmt ] && mount -t binfmt_misc binfmt_misc /proc/sys/fs/binfmt_misc 2>/dev/null; then
    cat binfmt >/proc/sys/fs/binfmt_misc/register
fi
mount --bind proc/cpuinfo.txt /proc/cpuinfo 2>/dev/null || :

cover() {
    mkdir -p "changes/new/$1" "changes/work/$1" "installed/$1" "root/$1"
    mount -t overlay -o "lowerdir=$2/$1,upperdir=changes/new/$1,workdir=changes/work/$1" overlay "root/$1"
}
show_read_only() {
    mount --rbind "/$1" "root/$1" && mount -o remount,bind,ro "root/$1"
}
# An overlay is refused if the folder has mounts of its own, or holds another layer, as /var may hold the cache.
cover etc installed/etc:etc: 2>/dev/null || show_read_only etc
[ ! -d installed/var ] || { mkdir -p changes/new && cp -dR --preserve=mode installed/var changes/new; }
rm -rf changes/new/var/www # which is among the mounts
cover var "" 2>/dev/null || show_read_only var
cover usr "installed/usr:$layers:"
find / -mindepth 1 -maxdepth 1 -type l -lname '*usr/*' -exec cp -P -t root {} +

while IFS= read -r source && IFS= read -r place; do
    if [ -d "$source" ]; then
        [ -d "root$place" ] || mkdir -p "root$place" || [ "$place" != /var/www ] || continue
    elif [ ! -e "root$place" ]; then
        mkdir -p "root${place%/*}" && : >"root$place"
    fi
    mount --rbind "$source" "root$place"
done <mounts

status=0
unshare --root=root --wd="$folder" "$@" || status=$?

find changes/new -type c -delete # the overlay's marks of deleted files
[ ! -d changes/new/var/cache ] || find changes/new/var/cache ! -type d -delete # what the builder's tools keep
cp -dR --preserve=mode --remove-destination changes/new/. installed
exit "$status"
