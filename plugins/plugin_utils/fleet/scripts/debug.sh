# debug WHEN STACK PROGRAM ARGUMENT...: become gdbserver for a program of the live release, on standard input and output.
# With no arguments, one that is running is attached to. Unless WHEN is `now`, only say what stands in the way.
when=$1 stack=$2 name=$3
shift 3
read_live "$stack"
CROSSFLEET_RELEASE=$root/$stack/releases/${live%-*}
program=$(sed -n 's|^start "[$]CROSSFLEET_RELEASE\(.*\)" .*|\1|p' "$CROSSFLEET_RELEASE/bin/$name" 2>/dev/null || :)

if [ "$when" != now ]; then
    command -v gdbserver >/dev/null || section no_gdbserver
    [ -n "$program" ] || section no_program
    exit 0
fi

program=$CROSSFLEET_RELEASE$program
for process in /proc/[0-9]*; do
    # shellcheck disable=SC3013
    if [ $# = 0 ] && [ "$process/exe" -ef "$program" ]; then
        exec gdbserver --attach - "${process#/proc/}"
    fi
done

cd
export CROSSFLEET_RELEASE CROSSFLEET_DATA="$root/$stack/data" CROSSFLEET_CONFIG="$root/$stack/config"
as_the_app "$stack" "$live"
# shellcheck source=/dev/null
. "$CROSSFLEET_RELEASE/env.sh"
SHELL=/bin/sh exec gdbserver - "$program" "$@"
