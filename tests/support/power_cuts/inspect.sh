#!/bin/sh
# inspect.sh NAME APP: say what an app of a VM has come up with. It touches nothing of crossfleet's.
cd "$HOME/crossfleet/$2" || exit
tries=0
while { [ -L pending ] || [ ! -s "/dev/shm/$2" ]; } && [ $((tries += 1)) -lt 90 ]; do
    sleep 1
done
echo "current=$(readlink current)"
echo "files=$(cd current && find . -type f -exec sha256sum {} + | LC_ALL=C sort | sha256sum | cut -c -64)"
echo "service=$(systemctl --user is-active "crossfleet-$2")"
echo "running=$(cat "/dev/shm/$2")"
echo "data=$(sha256sum <data/kept | cut -c -64)"
echo "unsynced=$(cat "$HOME/unsynced-$1" 2>/dev/null)"
rm -f "$HOME/unsynced-$1"
