#!/bin/sh
# inspect.sh NAME APP SERVICE...: say what an app of a VM has come up with. It touches nothing of crossfleet's.
trial=$1 app=$2
shift 2
cd "$HOME/crossfleet/$app" || exit
tries=0
for service in "$@" ''; do
    while { [ -L pending ] || [ ! -s "/dev/shm/$service" ]; } && [ $((tries += 1)) -lt 120 ]; do
        sleep 1
    done
done
echo "current=$(readlink current)"
echo "files=$(cd current && find . -type f -exec sha256sum {} + | LC_ALL=C sort | sha256sum | cut -c -64)"
for service; do
    unit=crossfleet-$app.$service.service
    [ "$service" != "$app" ] || unit=crossfleet-$app.service
    echo "$service=$(systemctl --user is-active "$unit") $(cat "/dev/shm/$service")"
done
echo "data=$(sha256sum <data/kept | cut -c -64)"
echo "unsynced=$(cat "$HOME/unsynced-$trial" 2>/dev/null)"
rm -f "$HOME/unsynced-$trial"
