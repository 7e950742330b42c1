# check_job STACK RELEASE SECONDS STDIN COMMAND NAME ARGUMENT...: run one command of a check in the scratch folder.
job=$PWD scratch=$root/.work/$1 seconds=$3
CROSSFLEET_RELEASE=$root/$1/releases/$2
export CROSSFLEET_RELEASE
printf %s "$4" >stdin
shift 4
[ -d "$scratch" ] || mkdir "$scratch"
cd "$scratch"

# The log keeps the first and last 8 MiB, so a check that prints without end cannot fill the card.
# Its writer has a limit too, in case the check starts a daemon that keeps the pipe open.
{
    timeout -k 5 "$seconds" sh -c "$@" <"$job/stdin" 2>&1 &
    echo $! >"$job/pid"
    rc=0
    wait $! || rc=$?
    # timeout leads a process group, which holds whatever the check left running.
    kill -s KILL -- "-$!" 2>/dev/null || :
    echo "$rc" >"$job/rc"
} 8>&- 2>/dev/null | timeout $((seconds + 20)) sh -c 'head -c 8M && exec tail -c 8M' 8>&- >"$job/log"
mv "$job/rc" "$job/outcome"
