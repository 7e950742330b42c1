#!/bin/sh
# The first process of a sandbox, in its new namespaces: sandbox.sh [DISK_MB], run in the sandbox's folder.
set -eu

# /proc is still the host's, so this is the number by which the host knows this process.
read -r pid _ </proc/self/stat
echo "$pid" >pid

mount() { command mount --no-canonicalize --no-mtab "$@"; }

mount -t proc proc /proc
mount --bind files/proc/cpuinfo /proc/cpuinfo
mount --bind files/sys/firmware /sys/firmware
mount -t devpts -o newinstance,ptmxmode=666 devpts /dev/pts
mount -t tmpfs -o mode=755 home /home
mkdir /home/board
if [ $# -gt 0 ]; then
    mount -t tmpfs -o "mode=755,size=${1}m" card /home/board
else
    mount --bind home /home/board
fi
mount -t overlay -o lowerdir=files/usr:/usr usr /usr
mount -t overlay -o lowerdir=files/etc:/etc etc /etc
[ ! -d files/var/lib ] || mount --bind files/var/lib /var/lib
mount -t tmpfs tmp /tmp

exec unshare --map-user=1000 --map-group=1000 --wd=/ /usr/sbin/sshd -D -e -f /etc/sandbox/sshd_config
