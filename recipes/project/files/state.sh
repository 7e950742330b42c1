# shellcheck shell=sh disable=SC2030,SC2031,SC2154,SC3013
# Sourced by the launchers of a release that has state folders. They lie in the data folder.
#
#   .crossfleet/state        two lines for each: a path by which programs know it, and its path in the data folder
#   .crossfleet/seeds/       what the project installs there
#   .crossfleet/here/data    a link to the data folder, by which scripts and static programs reach it
#   DATA/.seeded             the release that has last put its seeds there, and their hashes

prepare_state() {
    seed
    forget_the_last_boot
    # A check has a data folder of its own, and must not take the link from a release that is in use.
    if ! is_on_real_data && [ "$CROSSFLEET_RELEASE" -ef "$app_folder/current" ]; then
        (CROSSFLEET_DATA=$app_folder/data && make_folder "$CROSSFLEET_DATA" && seed)
        link_data "$app_folder/data"
    else
        link_data "$CROSSFLEET_DATA"
    fi
}

seed() {
    is_seeded || (flock 9 && { is_seeded || plant_seeds; }) 9<"$CROSSFLEET_DATA"
}

# A board keeps these folders in memory, so that no lock or pid file outlives a boot.
forget_the_last_boot() {
    while IFS= read -r path && IFS= read -r folder; do
        case $path in
        /run/* | /var/run/* | /var/lock/*) ;;
        *) continue ;;
        esac
        read -r boot </proc/sys/kernel/random/boot_id
        mark=$CROSSFLEET_DATA/$folder/.boot-$boot
        [ -e "$mark" ] || [ ! -d "${mark%/*}" ] || [ -L "${mark%/*}" ] || (
            flock 9
            [ -e "$mark" ] || { find "${mark%/*}" ! -type d -delete && : >"$mark"; }
        ) 9<"$CROSSFLEET_DATA"
    done <"$CROSSFLEET_RELEASE/.crossfleet/state"
}

is_on_real_data() {
    [ "$CROSSFLEET_DATA" -ef "$app_folder/data" ]
}

link_data() {
    link=$CROSSFLEET_RELEASE/.crossfleet/here/data
    [ ! "$link" -ef "$1" ] && [ -w "${link%/*}" ] || return 0
    ln -sfn "$(readlink -m -- "$1")" "$link.$$"
    mv -T "$link.$$" "$link"
}

is_seeded() {
    [ -f "$CROSSFLEET_DATA/.seeded" ] && IFS= read -r planter <"$CROSSFLEET_DATA/.seeded" || return 1
    [ "$planter" = "# $CROSSFLEET_RELEASE" ] || return 1
    while IFS= read -r _ && IFS= read -r folder; do
        [ -e "$CROSSFLEET_DATA/$folder" ] || return 1
    done <"$CROSSFLEET_RELEASE/.crossfleet/state"
}

# A seed takes the place of an earlier release's only if the app has not changed that. Each appears whole, or not at all.
plant_seeds() {
    cd "$CROSSFLEET_DATA" || return
    rm -rf .seeds
    cp -R "$CROSSFLEET_RELEASE/.crossfleet/seeds" .seeds
    { echo "# $CROSSFLEET_RELEASE" && (cd .seeds && find . -type f -exec sha256sum {} +); } >.seeded.new
    chown -hR --reference=. .seeds .seeded.new 2>/dev/null || : # for a start by root
    sync -f . 2>/dev/null || sync
    ! is_on_real_data || adopt_the_boards_folders

    if [ -f .seeded ]; then
        grep -vxFf .seeded.new .seeded | LC_ALL=C sha256sum -c 2>/dev/null | sed -n 's/: OK$//p' | xargs -rd '\n' rm -f --
    fi
    # shellcheck disable=SC2016
    (cd .seeds && find . -mindepth 1 -print0) | sort -z |
        xargs -0r sh -ec 'for path; do [ -e "$path" ] || [ -L "$path" ] || mv -T ".seeds/$path" "$path"; done' sh
    mv -f .seeded.new .seeded
    rm -rf .seeds
}

# A folder that the board has at the same path, and in which the app may write, holds the app's state already.
adopt_the_boards_folders() {
    while IFS= read -r path && IFS= read -r folder; do
        if [ -w "$path" ] && [ ! -e "$folder" ] && [ ! "$path" -ef "$CROSSFLEET_RELEASE/$folder" ]; then
            mkdir -p "$(dirname "$folder")"
            ln -sfn "$path" "$folder"
        fi
    done <"$CROSSFLEET_RELEASE/.crossfleet/state"
}
