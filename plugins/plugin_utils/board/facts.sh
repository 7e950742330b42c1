# What a board is and what it holds. This changes nothing. probe.py, state.py and vitals.py read the sections.

# describe_board PROGRAM STACK...: PROGRAM is the name under which the board may have stored this program.
describe_board() (
    set +e
    section program
    sha256sum "$root/.bin/$1" 2>/dev/null
    shift
    # This comes before the stacks, which an order that has ended meanwhile has changed.
    [ ! -d "$root/.work" ] || [ ! -e "$root/.job" ] || flock -sn "$root/.job" true || section has_job
    [ ! -f "$root/.pull/enrollment" ] || section enrolled

    describe_system
    describe_home
    thermal_state
    await_recovery 90 "$@"
    describe_stacks "$@"

    section leftovers
    for leftover in "$root/.incoming" "$root"/*/incoming "$root"/*/staging; do
        [ ! -d "$leftover" ] || du -sk "$leftover"
    done
    exit 0
)

describe_system() {
    section missing
    for tool in tar gzip find xargs grep flock setsid timeout sha256sum md5sum cksum od df getconf; do
        command -v "$tool" >/dev/null || echo "$tool"
    done

    # The userland, not the kernel, decides what can run: 32-bit Pi OS often has a 64-bit kernel.
    section elf
    od -An -v -tx1 -N64 /bin/dir

    section page_size
    getconf PAGESIZE

    section kernel
    read -r line </proc/sys/kernel/osrelease && echo "$line"

    section boot
    read -r line </proc/sys/kernel/random/boot_id && echo "$line"

    section system
    grep -ahsE '^(Features|CPU architecture|model name|Processor|MemTotal)' /proc/cpuinfo /proc/meminfo

    section python
    for python in /usr/bin/python3.*; do
        # shellcheck disable=SC3013
        [ ! "$python" -ef /usr/bin/python3 ] || echo "${python#*python}"
    done

    for tree in /proc/device-tree /sys/firmware/devicetree/base; do
        [ -r "$tree/model" ] || continue
        section model
        grep -ahsz '' "$tree/model" "$tree/compatible"
        break
    done
}

describe_home() {
    folder=$root
    [ -d "$folder" ] || folder=$HOME
    section disk
    df -Pk "$folder"
    [ -w "$folder" ] || section read_only

    section home
    (cd -P "$folder" && pwd)
    section mounts
    grep -a '' /proc/mounts

    section live
    for link in "$root"/*/current; do
        link=${link%/*}
        [ ! -L "$link/current" ] || echo "${link##*/}"
    done
}

# How hot the board is, and a Pi's flags for under-voltage and throttling. Either may be empty.
thermal_state() {
    section temperature
    print_first_line /sys/class/thermal/thermal_zone0/temp
    section throttled
    # vcgencmd comes first, since the kernel logs a warning when its own file is read. It waits for the firmware.
    if command -v vcgencmd >/dev/null && timeout -s KILL 5 vcgencmd get_throttled 2>/dev/null </dev/null; then return 0; fi
    print_first_line /sys/devices/platform/soc/soc:firmware/get_throttled
}

print_first_line() {
    if [ -r "$1" ] && read -r line 2>/dev/null <"$1"; then echo "$line"; fi
}

# describe_stacks STACK...
describe_stacks() {
    if [ -L "$root/.confirmed" ]; then
        section confirmed
        readlink "$root/.confirmed" || :
    fi
    for each; do
        describe_stack "$each"
    done
    describe_sets "$*"
}

# describe_sets STACKS: what the other stacks have live, which apps use which, and the sets that the board has run.
describe_sets() (
    section others
    for link in "$root"/*/current; do
        name=${link%/*} && name=${name##*/}
        if [ ! -L "$link" ] || is_among "$name" "$1"; then continue; fi
        read_live "$name"
        echo "$name=$live"
    done
    section uses
    set -- "$root"/*/settings/*/uses
    [ ! -e "$1" ] || grep -sH '' "$@" || :
    section sets
    [ ! -e "$root/.sets" ] || grep -s '' "$root/.sets" || :
)

describe_stack() {
    [ -d "$root/$1" ] || return 0
    section "$1 links"
    [ -d "$root/$1/releases" ] || return 0
    find "$root/$1" -mindepth 1 -maxdepth 2 -name data -prune -o \
        \( -type l -printf '%P %l\n' -o -printf '%P\n' -name '*.json' -printf '%P arrived %C@\n' \)
    if [ -d "$root/$1/current" ]; then
        section "$1 fingerprint"
        fingerprint "$root/$1/current/"
    fi
    if [ -d "$root/$1/applied" ]; then
        section "$1 settings"
        list_settings "$root/$1/applied"
    fi
    section "$1 secrets"
    for list in "$root/$1"/settings/*/secrets.json; do
        list=${list%/*}
        [ ! -d "$list" ] || echo "${list##*/}"
    done
    section "$1 notes"
    grep -sH '' "$root/$1"/records/*.seal "$root/$1"/records/*.version "$root/$1"/records/*.lineage \
        "$root/$1"/settings/*/system "$root/$1/passed.json" || :
    describe_services "$1"
}

# describe_services STACK
describe_services() {
    [ -d "$root/$1/applied" ] || [ -d "$root/$1/current/systemd" ] || return 0
    stack=$1
    read_live "$stack"
    for_services "$live" describe_service
}

describe_service() {
    section "$stack service $service"
    read_uptime
    echo "Uptime=$now"
    ! unit_is_installed || echo Installed=yes
    ! unit_is_enabled || echo Enabled=yes
    ! lingers || echo Lingers=yes
    ! is_scheduled || echo "FailedRun=$(grep -hs '' "$failed_run")"
    grep -hs = "$runtime/$unit.stopped" "$runtime/$unit.held" || :
    show_service 2>/dev/null || :
}

# await_recovery SECONDS STACK...: a board that has just booted may be taking a service back.
await_recovery() {
    read_uptime
    deadline=$((now + $1))
    shift
    for each; do
        [ -d "$root/$each/recovery" ] || continue
        name_units "$each"
        while [ "$now" -lt "$deadline" ] && user_systemctl list-jobs --no-legend | grep -qF "$recovery_unit"; do
            sleep 1
            read_uptime
        done
    done
}

# describe_access NAME...: say whether the login can use each: a group, a device's path, controller:NAME or unit:NAME.
describe_access() (
    set +e
    section user
    id -un
    read_groups
    for name; do
        section "access $name"
        say_of_access "$name"
    done
    exit 0
)

read_groups() {
    groups=$(id -G)
    # Services have the groups that the user's systemd had as it started.
    manager=$(systemctl show "user@$(id -u).service" --property=MainPID 2>/dev/null || :)
    managers=$(grep -hs '^Groups:' "/proc/${manager#*=}/status" | tr '\t' ' ')
}

has_group() {
    [ "$1" = "$(id -g)" ] || { is_among "$1" "$groups" && is_among "$1" "${managers:-$groups}"; }
}

say_of_access() {
    case $1 in
    /*) say_of_device "$1" ;;
    controller:*) say_of_controller "${1#*:}" ;;
    unit:*) say_of_unit "${1#*:}" ;;
    *) say_of_group "$1" ;;
    esac
}

say_of_controller() {
    own=/sys/fs/cgroup/user.slice/user-$(id -u).slice/user@$(id -u).service/cgroup.controllers
    if [ ! -f "$own" ]; then
        echo missing
    elif grep -qw "$1" "$own"; then
        echo usable
    elif grep -qw "$1" /sys/fs/cgroup/cgroup.controllers; then
        echo withheld
    else
        echo disabled
    fi
}

say_of_unit() {
    name_units -
    if systemctl cat "$1" >/dev/null 2>&1 || user_systemctl cat "$1" >/dev/null 2>&1; then
        echo usable
    else
        echo missing
    fi
}

say_of_group() {
    gid=$(getent group "$1" | cut -d: -f3)
    if [ -z "$gid" ]; then
        echo missing
    elif has_group "$gid"; then
        echo usable
    elif is_among "$gid" "$(id -G "$(id -un)")"; then
        echo "stale $1"
    else
        echo "needs $1"
    fi
}

say_of_device() {
    if [ ! -e "$1" ]; then
        echo missing
        return
    fi
    case $(stat -Lc '%A %g' "$1") in
    ???????rw* | *' 0') ;;
    ????rw*) [ -O "$1" ] || { say_of_group "$(stat -Lc %G "$1")"; return; } ;;
    esac
    if [ -r "$1" ] && [ -w "$1" ]; then echo usable; else echo closed; fi
}
