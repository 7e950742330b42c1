# shellcheck shell=sh
# wait_for_units UNIT...: a service runs this before it starts, since a user unit cannot be ordered after the system's.
# Like systemd, it goes on when the others have failed or taken too long.

has_default_route() {
    grep -qsE '^\S+\s+00000000\s' /proc/net/route || grep -sE '^0{32} 00 ' /proc/net/ipv6_route | grep -qv ' lo$'
}

is_awaited() {
    case $1 in
    # Nothing starts network-online.target unless a unit of the system wants it, so look at the network too.
    network.target | network-online.target) ! has_default_route && ! systemctl is-active --quiet network-online.target ;;
    *) systemctl list-jobs --no-legend | grep -qF " $1 " ;;
    esac
}

IFS=. read -r start _ </proc/uptime
for unit; do
    while is_awaited "$unit"; do
        IFS=. read -r now _ </proc/uptime
        if [ $((now - start)) -ge 120 ]; then
            echo "Starting without $unit, which is not up after 120 s."
            break
        fi
        sleep 1
    done
done
