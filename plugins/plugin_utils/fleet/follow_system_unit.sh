# shellcheck shell=sh
# follow_system_unit UNIT [end]: last as long as the program of a system unit, and end as that does. Or else end that.
unit=$1

if [ $# = 2 ]; then
    sudo -n /bin/systemctl stop "$unit"
    ! systemctl is-failed --quiet "$unit" || sudo -n /bin/systemctl reset-failed "$unit"
    exit
fi

show() {
    systemctl show "$unit" --property="$1" | cut -d = -f 2
}

while :; do
    case $(show SubState) in
    exited) exit 0 ;;
    dead) kill -s TERM $$ ;; # an administrator has stopped it, so it is not to be restarted
    failed) break ;;
    esac
    pid=$(show MainPID)
    if [ "${pid:-0}" = 0 ]; then sleep 1; else tail --pid="$pid" -f /dev/null; fi
done

status=$(show ExecMainStatus)
if [ "$(show ExecMainCode)" != 1 ] && [ "$status" != 15 ]; then
    # shellcheck disable=SC3045
    ulimit -c 0
    kill "-$status" $$
fi
exit $((status ? status : 1))
