# shellcheck shell=sh
# keep_log IDENTIFIER FOLDER UNIT RUNTIME: a service runs this each time it ends, since a Pi has its journal only in memory.
#
# It saves the journal's end as crash.log after a failure, and as last.log otherwise. To spare the card, each is written
# at most once in ten minutes for one release, and once more as the board shuts down. The first line names the boot.
app=$1 logs=$2/logs unit=$3 runtime=$4
suffix=${app#"${2##*/}"} # .NAME, unless the service has the app's name
most_bytes=65536 pause_seconds=600

kind=crash
[ "${SERVICE_RESULT-}" != success ] || kind=last
# Before systemd 232 there is no result. ExecStop runs only if the service has not failed.
[ -n "${SERVICE_RESULT-}" ] || ! grep -qs 'StoppedPID=.' "$runtime/$unit.stopped" || kind=last

# The file `failed` tells how, until the next deploy or start or, for a scheduled service, until a run succeeds.
umask 077
if [ "$kind" = crash ] && [ ! -e "$logs/failed$suffix" ]; then
    mkdir -p "$logs"
    echo "${SERVICE_RESULT-failed}:${EXIT_CODE-}:${EXIT_STATUS-}" >"$logs/failed$suffix"
    sync "$logs/failed$suffix" "$logs" 2>/dev/null || sync
elif [ "$kind" = last ] && [ -e "$2/applied/${unit%.*}.timer" ]; then
    rm -f "$logs/failed$suffix"
fi

is_due() {
    [ -f "$runtime/$unit.$kind" ] && read -r saved_at saved_release <"$runtime/$unit.$kind" || return 0
    [ "$saved_release" != "$release" ] || [ $((now - saved_at)) -ge "$pause_seconds" ] ||
        [ "$(systemctl --user is-system-running)" = stopping ]
}

IFS=. read -r now _ </proc/uptime
release=$(readlink "$2/current")
is_due || exit 0
echo "$now $release" >"$runtime/$unit.$kind"

[ "$kind" = last ] || sleep 1 # for the journal to take in the backtrace
mkdir -p "$logs"
read -r boot </proc/sys/kernel/random/boot_id
lines=$(show_journal "$app" --boot --output=short-iso --lines=1000 | tail -c "$most_bytes")
[ -n "$lines" ] || exit 0
printf '%s\n' "$boot" "$lines" >"$logs/$kind$suffix.new" &&
    { sync "$logs/$kind$suffix.new" 2>/dev/null || sync; } &&
    mv -f "$logs/$kind$suffix.new" "$logs/$kind$suffix.log" &&
    { sync "$logs" 2>/dev/null || sync; }
