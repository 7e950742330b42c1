# How the board's own settings are, which an app's `system` names. This changes nothing, and system.py reads it.
# A subject is file:PATH, grant:PATH for a file that names the login, group:NAME, package:NAME or boot:STACK.
#
# Root keeps its notes in /var/lib/crossfleet/LOGIN/STACK/, where the login can read only the first:
#   owned/KEY       "SUBJECT STATE STAMP" for each thing that root has changed, and is to undo
#   known/KEY       the text of each state that root has been given, which alone a rollback may ask for
#   originals/KEY   the file that one of ours has replaced
#   rescued/        files of ours that somebody had edited
root_notes=/var/lib/crossfleet boot_notes=/run/crossfleet

# describe_subjects STACK SUBJECT...: those, the ones that its live settings want, and the ones that root has changed.
describe_subjects() (
    set +ef
    stack=$1
    shift
    [ $# -gt 0 ] || [ -f "$root/$stack/applied/system" ] || [ -d "$root_notes" ] || exit 0
    login=$(id -un)
    notes=$(grep -hs '' "$root_notes/$login/$stack"/owned/*)
    live_list=$(grep -hs '' "$root/$stack/applied/system")
    [ -n "$*$notes$live_list" ] || [ -d "$root_notes/$login/$stack/known" ] || exit 0

    section user
    echo "$login"
    section "$stack system"
    [ ! -d "$root_notes/$login/$stack/known" ] || echo noted
    printf '%s\n' "$@" "$notes" "$live_list" | cut -d ' ' -f 1 | grep . | sort -u | while read -r subject; do
        describe_subject "$subject"
    done
    exit 0
)

describe_subject() {
    note=$(printf '%s\n' "$notes" | while read -r noted rest; do [ "$noted" != "$1" ] || echo "$rest"; done)
    echo "is $1 $(print_state "$1")"
    [ ! -e "$boot_notes/$(key_of "$1")" ] || echo "boot $1"
    case $1 in
    group:*) read_groups && [ "$(say_of_group "${1#*:}")" = "stale ${1#*:}" ] && echo "boot $1" ;;
    esac
    [ -n "$note" ] || return 0
    echo "owned $1"
    for list in "$root"/*/applied/system; do
        other=${list%/applied/system} && other=${other##*/}
        if [ "$other" != "$stack" ] && grep -qsxF "$1 ${note%% *}" "$list"; then echo "shared $1 $other"; fi
    done
}

key_of() {
    printf %s "$1" | sha256sum | cut -b 1-32
}

# print_state SUBJECT, with root's `note` of it.
print_state() {
    name=${1#*:}
    case $1 in
    file:*) print_file_state "$name" ;;
    grant:*) print_noted_state "$name" ;;
    group:*) if is_among "$name" "$(id -Gn "$login")"; then echo member; else echo absent; fi ;;
    package:*) print_package_state "$name" ;;
    boot:*) print_boot_state "$name" ;;
    esac
}

print_file_state() {
    if [ -L "$1" ] || [ ! -f "$1" ] || [ ! -r "$1" ]; then
        print_noted_state "$1"
        return
    fi
    case $1 in
    /boot/*) mode=any ;; # FAT has none
    *) mode=$(stat -c %a:%u "$1") ;;
    esac
    echo "$mode:$(sha256sum <"$1" | cut -b 1-64)"
}

# The login cannot read this file. Root's note holds for as long as the file looks the same, or cannot be seen at all.
print_noted_state() {
    stamp=$(print_stamp "$1" 2>&1) || :
    case $stamp in
    *'No such file'*) echo absent ;;
    "${note#* }" | *'Permission denied') [ -n "$note" ] && echo "${note%% *}" || echo unknown ;;
    *) echo unknown ;;
    esac
}

print_stamp() {
    stat -c %a:%u:%s:%Y:%i "$1"
}

print_package_state() {
    # shellcheck disable=SC2016
    if dpkg-query -W -f '${Status}\n' "$1" 2>/dev/null | grep -q ' installed$'; then echo installed; else echo absent; fi
}

# Set `boot_config` to the path of config.txt. Where there is a /boot/firmware, the one in /boot is a stand-in.
find_boot_config() {
    for boot_config in /boot/firmware/config.txt /boot/config.txt; do
        [ ! -f "$boot_config" ] || return 0
    done
    return 1
}

# The address for sed of a stack's lines in config.txt.
boot_lines_of() {
    printf '/^# crossfleet %s begins/,/^# crossfleet %s ends/' "$1" "$1"
}

print_boot_state() {
    find_boot_config || { echo impossible; return; }
    sed -n "$(boot_lines_of "$1")p" "$boot_config" | tr -d '\r' | sha256sum | cut -b 1-64
}

# read_subjects SUBJECT...: print the text of each that the login can read, for a diff.
read_subjects() (
    set +e
    for subject; do
        case $subject in
        file:* | grant:*) [ -f "${subject#*:}" ] && [ -r "${subject#*:}" ] && section "$subject" && head -c 1M "${subject#*:}" ;;
        boot:*) find_boot_config && section "$subject" && sed -n "$(boot_lines_of "${subject#*:}")p" "$boot_config" ;;
        esac
    done
    exit 0
)
