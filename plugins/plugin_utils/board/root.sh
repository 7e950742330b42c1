# Changing the board's own settings, as root. system.sh says where its notes lie.
# This text comes with each command and is never stored, since root must run nothing that the login could have written.
PATH=/usr/sbin:/usr/bin:/sbin:/bin
cd /
trap '' HUP PIPE # a change is finished even if the connection is cut

refuse() {
    echo "$*" >&2
    exit 1
}

exists() {
    [ -e "$1" ] || [ -L "$1" ]
}

# work_on LOGIN STACK: this comes before the calls for each stack.
work_on() {
    login=$1 stack=$2 notes=$root_notes/$1/$2
    id "$login" >/dev/null
    [ ! -d "$notes/owned" ] || return 0
    mkdir -p "$root_notes"
    install -d -m 750 -g "$(id -g "$login")" "${notes%/*}"
    mkdir -p "$notes/owned"
}

# take_up SUBJECT: set `name`, the `note` that root has of it, and the paths of that and of its original.
take_up() {
    subject=$1 name=${1#*:} key=$(key_of "$1")
    owned=$notes/owned/$key original=$notes/originals/$key note=
    [ ! -f "$owned" ] || read -r _ note <"$owned"
    noted_state=${note% *}
}

# allow SUBJECT: fail before anything has changed, if it could not be set.
allow() {
    take_up "$1"
    case $1 in
    file:*) require_safe_place ;;
    grant:*)
        command -v visudo >/dev/null || refuse "A service with capabilities needs sudo. Add it to system.packages"
        require_safe_place
        ;;
    package:*) command -v apt-get >/dev/null || refuse "The board has no apt. Remove system.packages" ;;
    group:*) command -v gpasswd >/dev/null || refuse "The board has no gpasswd. Install its package passwd" ;;
    esac
}

require_safe_place() {
    [ ! -d "$name" ] || refuse "$name is a folder. Name a file in it"
    for other in "$root_notes"/*/*/owned/"$key"; do
        [ ! -e "$other" ] || [ "$other" = "$owned" ] || refuse "$name is another app's, by $other. Name it in one alone"
    done
    # Both the folders by which it is named and those in which it really lies count.
    for folder in "${name%/*}" "$(readlink -m "${name%/*}")"; do
        while [ "${folder#/}" ]; do
            [ ! -e "$folder" ] || ! login_may_write "$folder" || refuse "$login can write in $folder, so root trusts no file there. Choose another place"
            folder=${folder%/*}
        done
    done
}

login_may_write() {
    # shellcheck disable=SC2046
    set -- $(stat -Lc '%u %A %g' "$1")
    case $1:$2 in
    0:????????w?) ;;
    0:?????w????) is_among "$3" "$(id -G "$login")" ;;
    *) [ "$1" = "$(id -u "$login")" ] && [ "$1" != 0 ] ;;
    esac
}

# learn SUBJECT STATE BASE64: keep a state that has come from the inventory.
learn() {
    known=$notes/known/$(key_of "$1 $2")
    [ ! -f "$known" ] || return 0
    (umask 077 && mkdir -p "$notes/known" && printf %s "$3" | base64 -d | put "$known")
}

# install_packages NAME...: they are never removed, since other software may come to need them.
install_packages() {
    export DEBIAN_FRONTEND=noninteractive
    set -- apt-get -o DPkg::Lock::Timeout=300 -o Dpkg::Options::=--force-confold install --yes --no-remove --no-install-recommends -- "$@"
    # A board often has one retired repository among good ones, so only the install decides.
    said=$(apt-get update </dev/null 2>&1 || :; "$@" </dev/null 2>&1) || refuse "$(printf '%s\n' "$said" | tail -n 30)"
}

# establish SUBJECT STATE. A rollback takes that pair from the login's files, so one that root has not learnt is not set.
establish() {
    known=$notes/known/$(key_of "$1 $2")
    [ -f "$known" ] || { undo "$1"; return; }
    take_up "$1"
    before=$(print_state "$1")
    case $1 in
    file:* | grant:*) write_file "$2" ;;
    group:*) join_group ;;
    boot:*) own "$2 -" && write_boot_lines <"$known" ;;
    esac
    take_effect
}

# undo SUBJECT: leave it as it was before root first changed it.
undo() {
    take_up "$1"
    [ -n "$note" ] || return 0
    before=$(print_state "$1")
    case $1 in
    file:* | grant:*) restore_file ;;
    group:*) leave_group ;;
    boot:*) write_boot_lines </dev/null ;;
    esac
    rm -f "$owned" "$original" "$original.folders"
    sync_only "$notes/owned"
    note=
    take_effect
}

# hand_over SUBJECT STACK: another app wants it just as it is.
hand_over() {
    take_up "$1"
    mkdir -p "${notes%/*}/$2/owned"
    (umask 077 && mkdir -p "${notes%/*}/$2/originals")
    for file in "originals/$key" "originals/$key.folders" "owned/$key"; do
        ! exists "$notes/$file" || mv -T "$notes/$file" "${notes%/*}/$2/$file"
    done
}

# The stack is gone from the board.
forget_stack() {
    rm -rf "$notes/known" "$notes/originals"
    rmdir "$notes/owned" "$notes" "${notes%/*}" "$root_notes" 2>/dev/null || :
}

# own "STATE STAMP": this is on the card before the change, so that a power cut leaves nothing that is not undone.
own() {
    note=$1
    echo "$subject $note" | put "$owned"
}

# write_file STATE
write_file() {
    new=${name%/*}/.${name##*/}.crossfleet~ # a name that udev, sudo, cron and systemd all pass over
    (umask 077 && mkdir -p "$notes/originals")
    if [ -n "$note" ]; then
        rescue_if_edited
    else
        rm -f "$original"
        ! exists "$name" || cp -a "$name" "$original"
        print_lacking_folders >"$original.folders"
        flush "$notes"
        own "unknown -"
    fi
    mkdir -p "${name%/*}"
    rm -f "$new"
    (umask 077 && print_text >"$new")
    [ "${1%%:*}" = any ] || chmod "${1%%:*}" "$new"
    is_understood || { rm -f "$new"; refuse "The board does not understand the new $name. Correct it"; }
    sync_only "$new"
    mv -T "$new" "$name"
    sync_only "${name%/*}"
    own "$1 $(print_stamp "$name")"
}

print_text() {
    case $subject in
    grant:*) sed "s/^@LOGIN@ /$login /; s/^User=@LOGIN@\$/User=$login/" "$known" ;;
    *) cat "$known" ;;
    esac
}

print_lacking_folders() {
    folder=${name%/*}
    while [ ! -e "$folder/" ]; do
        echo "$folder"
        folder=${folder%/*}
    done
}

# A fault for sudo would lock the login out, and systemd passes over a setting that it does not know.
is_understood() {
    case $subject in
    *:/etc/sudoers.d/*) visudo -cf "$new" >&2 ;;
    grant:*.service)
        scratch=$(mktemp -d)
        cp "$new" "$scratch/${name##*/}"
        said=$(systemd-analyze verify "$scratch/${name##*/}" 2>&1) || :
        rm -r "$scratch"
        ! printf '%s\n' "$said" | grep -E "${name##*/}:[0-9]+" >&2
        ;;
    esac
}

rescue_if_edited() {
    [ -f "$name" ] && [ "${note#* }" != - ] && [ "$(print_stamp "$name")" != "${note#* }" ] || return 0
    [ "$(sha256sum <"$name" | cut -b 1-64)" = "${noted_state##*:}" ] || rescue "$name"
}

rescue() {
    (umask 077 && mkdir -p "$notes/rescued")
    cp -a --backup=numbered "$1" "$notes/rescued/"
    section "rescued $1"
    echo "$notes/rescued"
}

restore_file() {
    rescue_if_edited
    new=${name%/*}/.${name##*/}.crossfleet~
    rm -f "$new"
    if exists "$original"; then
        cp -a "$original" "$new"
        flush "${name%/*}"
        mv -T "$new" "$name"
    else
        rm -f "$name"
    fi
    sync_only "${name%/*}"
    [ ! -s "$original.folders" ] || xargs rmdir <"$original.folders" 2>/dev/null || :
}

join_group() {
    if getent group "$name" >/dev/null; then
        own "${note:-member joined}"
    else
        own "member made"
        groupadd --system "$name"
    fi
    gpasswd --add "$login" "$name" >&2
}

leave_group() {
    ! is_among "$name" "$(id -Gn "$login")" || gpasswd --delete "$login" "$name" >&2
    case $note:$(getent group "$name") in
    *made:*:) groupdel "$name" ;; # nobody else has joined it
    esac
}

# write_boot_lines <TEXT: put it at the end of config.txt, in place of the stack's earlier lines.
write_boot_lines() {
    find_boot_config || return 0
    copy=$boot_config.before-crossfleet
    if grep -q "^# crossfleet $name begins" "$boot_config"; then
        grep -q "^# crossfleet $name ends" "$boot_config" ||
            refuse "$boot_config has lost its line '# crossfleet $name ends'. Put that back after the app's lines"
        [ "$before" = "$noted_state" ] || rescue "$boot_config"
    fi
    # The copy is made once in a boot, so that it is one with which the board has come up.
    mkdir -p "$boot_notes"
    if [ ! -e "$boot_notes/copied" ]; then
        put "$copy" <"$boot_config"
        : >"$boot_notes/copied"
    fi
    { sed "$(boot_lines_of "$name")d" "$boot_config" | grep '' || :; cat; } | put "$boot_config"
    grep -q '^# crossfleet .* begins' "$boot_config" || rm -f "$copy" "$boot_notes/copied"
}

# Have the board's programs read the subject, or note that only a boot will.
take_effect() {
    case $subject in
    *:*/udev/rules.d/*) [ ! -S /run/udev/control ] || reload_udev ;;
    *:*/systemd/system/*) [ ! -d /run/systemd/system ] || systemctl daemon-reload ;;
    esac
    case $subject in
    boot:* | file:/boot/* | file:/etc/fstab | file:/etc/modules | file:/etc/sysctl.conf | file:*/systemd/* | \
        file:*/modprobe.d/* | file:*/modules-load.d/* | file:*/sysctl.d/* | file:*/tmpfiles.d/* | file:*/hwdb.d/* | \
        file:/etc/hostname | file:/etc/dhcpcd.conf | file:/etc/network/* | file:/etc/NetworkManager/* | \
        file:/etc/wpa_supplicant/* | file:/etc/ssh/sshd_config* | file:/etc/rc.local | file:/etc/default/*)
        note_boot
        ;;
    esac
}

reload_udev() {
    udevadm control --reload
    udevadm trigger --action=change
    udevadm settle --timeout=60 || :
}

# The note has the state with which the board has booted, and goes if that comes back.
note_boot() {
    mkdir -p "$boot_notes"
    [ -e "$boot_notes/$key" ] || (umask 077 && echo "$before" >"$boot_notes/$key")
    [ "$(cat "$boot_notes/$key")" != "$(print_state "$subject")" ] || rm "$boot_notes/$key"
}

say_who() {
    section uid
    id -u
}

restart_board() {
    sync
    setsid sh -c 'sleep 2 && reboot' </dev/null >/dev/null 2>&1 &
}
