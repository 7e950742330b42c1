# shellcheck shell=sh
# Sourced by each launcher, once it has set CROSSFLEET_RELEASE.

# shellcheck source=/dev/null
. "$CROSSFLEET_RELEASE/.crossfleet/relocation.sh"
# shellcheck source=/dev/null
. "$CROSSFLEET_RELEASE/env.sh"

# find_folders APP: export its data and config folders. Under sudo or a system unit, $HOME is root's or is unset.
find_folders() {
    case $CROSSFLEET_RELEASE in
    */"$1"/releases/*) app_folder=${CROSSFLEET_RELEASE%/releases/*} ;;
    *) app_folder=$(users_home)/crossfleet/$1 ;;
    esac
    [ "${CROSSFLEET_APP-$1}" = "$1" ] || unset CROSSFLEET_DATA CROSSFLEET_CONFIG # another app has started this one
    [ -n "${CROSSFLEET_DATA-}" ] || find_folders_of_a_check "$1"
    export CROSSFLEET_APP="$1"
    export CROSSFLEET_DATA="${CROSSFLEET_DATA:-$app_folder/data}"
    export CROSSFLEET_CONFIG="${CROSSFLEET_CONFIG:-$app_folder/config}"
    make_folder "$CROSSFLEET_DATA"
    [ ! -f "$CROSSFLEET_CONFIG/../uses" ] || find_used_apps <"$CROSSFLEET_CONFIG/../uses"
}

# A check has settings that are not live yet, and so gets the releases that will be live with them.
find_used_apps() {
    while read -r variable used revision; do
        if [ -L "$CROSSFLEET_CONFIG" ]; then
            export "$variable=${app_folder%/*}/$used/current"
        else
            export "$variable=${app_folder%/*}/$used/releases/${revision%-*}"
        fi
    done
}

# For a release that was unpacked by hand.
users_home() {
    if [ -z "${SUDO_USER-}" ] && [ -n "${HOME-}" ]; then
        printf %s "$HOME"
    else
        getent passwd "${SUDO_USER:-$(id -u)}" | cut -d: -f6
    fi
}

# sudo drops the variables of a check, which must not reach the live data for that. It keeps the check's folder.
find_folders_of_a_check() {
    case $PWD/ in
    */.work/"$1".scratch/*) scratch=${PWD%/.work/*}/.work/$1.scratch ;;
    *) return 0 ;;
    esac
    CROSSFLEET_DATA=$scratch/data
    if [ -f "$scratch.revision" ] && IFS=- read -r _ settings <"$scratch.revision"; then
        CROSSFLEET_CONFIG=$app_folder/settings/$settings/config
    fi
}

# What root makes belongs to the owner of the folder above, who must be able to write in it later.
make_folder() {
    [ ! -d "$1" ] || return 0
    make_folder "$(dirname -- "$1")"
    mkdir -p -- "$1"
    chown --reference="$1/.." -- "$1" 2>/dev/null || :
}

# A deploy has relocated it. One that was unpacked or moved by hand is relocated at its first start.
is_ready() {
    is_relocated "$CROSSFLEET_RELEASE" || (
        flock 9
        is_relocated "$CROSSFLEET_RELEASE" || relocate "$CROSSFLEET_RELEASE" "$(known_path "$CROSSFLEET_RELEASE")"
    ) 9<"$CROSSFLEET_RELEASE/.crossfleet/relocated" 2>/dev/null
    is_relocated "$CROSSFLEET_RELEASE"
}

# start PROGRAM ARGUMENT...: a release that cannot be relocated still starts, through the loader.
start() {
    is_ready && needs_loader=false || needs_loader=true
    if [ -f "$CROSSFLEET_RELEASE/.crossfleet/state" ]; then
        # shellcheck source=/dev/null
        . "$CROSSFLEET_RELEASE/.crossfleet/state.sh"
        prepare_state
    fi
    # An interpreter finds these libraries by their names. The folder has no other, which might hide one of the board's.
    if [ -d "$CROSSFLEET_RELEASE/.crossfleet/by-name" ]; then
        export LD_LIBRARY_PATH="$CROSSFLEET_RELEASE/.crossfleet/by-name${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
    fi
    [ ! -f "$CROSSFLEET_RELEASE/.crossfleet/modules" ] || while read -r variable folder; do
        case $variable in
        PERL5LIB) export PERL5LIB="$CROSSFLEET_RELEASE/$folder${PERL5LIB:+:$PERL5LIB}" ;;
        PYTHONPATH) export PYTHONPATH="$CROSSFLEET_RELEASE/$folder${PYTHONPATH:+:$PYTHONPATH}" PYTHONDONTWRITEBYTECODE=1 ;;
        esac
    done <"$CROSSFLEET_RELEASE/.crossfleet/modules"
    if ! $needs_loader || ! grep -qzxF "${1#"$CROSSFLEET_RELEASE"/}" "$CROSSFLEET_RELEASE/.crossfleet/linked"; then
        exec "$@"
    fi
    exec "$CROSSFLEET_RELEASE/bin/crossfleet-run" "$@"
}
