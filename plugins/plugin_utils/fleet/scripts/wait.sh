# Wait a little for the job, and if it has ended print what it left. Also follows start.sh in one command.
hold_lock
pause
exec 8<>"$root/.job"
flock -w 10 8 || { section running; exit 0; }

cd "$root/.work/job"
if [ -s outcome ]; then
    section outcome
    read -r line <outcome
    echo "$line"
fi
section log
[ ! -f log ] || cat log
[ ! -s errors ] || cat errors
