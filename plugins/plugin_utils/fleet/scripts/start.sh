# start FILES SCRIPT ARGUMENT... <TAR: run a job in a session of its own, so that it outlives the connection.
# If FILES is "files", its folder first gets those of the tar file.
hold_lock
exec 8<>"$root/.job"
flock -w 20 8 || { echo "The last check or hook has not ended." >&2; exit 1; }
[ ! -d "$root/.work/job" ] || rm -rf "$root/.work/job"
make_work
mkdir "$root/.work/job"
pause

cd "$root/.work/job"
[ "$1" != files ] || (umask 077 && tar -xzf - --no-same-owner --warning=no-timestamp)
script=$2
shift 2
# The job inherits descriptor 8, so .job stays locked for exactly as long as it runs.
setsid sh -c "$script" crossfleet "$mark" "$controller" "$@" </dev/null >/dev/null 2>errors &
exec 8>&-
