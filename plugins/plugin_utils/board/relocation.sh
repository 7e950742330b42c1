# shellcheck shell=sh disable=SC2030,SC2031
# Writes a release's real path over the placeholder that it was built with, and takes it out again.
#
#   .crossfleet/placeholder    the placeholder, and the name of the target's loader
#   .crossfleet/relocated      the files that hold it, each name ended by a NUL
#   .crossfleet/here/          made on the board: `place` has the real path, and the choice of runtime;
#                              `loader` and `runtime` are links that each program names
#
# The real path is padded with slashes to the placeholder's length, so that no byte of a file moves.

# padded PATH PLACEHOLDER: fails if the path is too long.
padded() (
    LC_ALL=C
    text=$1
    [ ${#text} -le ${#2} ] || exit 1
    while [ ${#text} -lt ${#2} ]; do
        text=$text/
    done
    printf '%s\n' "$text"
)

# replacing OLD NEW: the command for sed.
replacing() {
    case $1$2 in
    *[!A-Za-z0-9_/-]*) ;;
    *) printf 's|%s|%s|g' "$1" "$2" && return ;; # which spares a slow board two processes
    esac
    printf 's|%s|%s|g' "$(printf %s "$1" | sed 's/[][\\.*^$|]/[&]/g; s/\[^]/\\^/g')" "$(printf %s "$2" | sed 's/[\\&|]/\\&/g')"
}

# replace_in FOLDER OLD NEW <NAMES: each file that has the old text is replaced by a new file, in one rename.
replace_in() (
    export LC_ALL=C
    cd "$1" || exit
    { xargs -0r grep -slZaF -e "$2" -- || :; } | xargs -0r sed -i -e "$(replacing "$2" "$3")" --
)

# read_place TREE: set `placeholder`, `loader_name`, `place` and `runtime_choice`. Fails unless it was relocated.
read_place() {
    [ -f "$1/.crossfleet/placeholder" ] && read -r placeholder loader_name <"$1/.crossfleet/placeholder" &&
        [ -f "$1/.crossfleet/here/place" ] &&
        { IFS= read -r place && read -r runtime_choice; } <"$1/.crossfleet/here/place"
}

# is_relocated TREE: whether it suits its folder, and the runtime that env.sh has chosen.
is_relocated() {
    # shellcheck disable=SC3013
    read_place "$1" && [ "$place" -ef "$1" ] && [ -e "$1/.crossfleet/here/loader" ] &&
        [ "$runtime_choice" = "${CROSSFLEET_RUNTIME#"$CROSSFLEET_RELEASE"/}" ]
}

# known_path TREE: the path by which its programs know it, if that still leads there, or else its own.
known_path() {
    # shellcheck disable=SC3013
    if read_place "$1" && [ "$place" -ef "$1" ]; then
        printf %s "$place"
    else
        printf %s "$1"
    fi
}

unrelocate() {
    read_place "$1" || return 0
    replace_in "$1" "$place" "$placeholder" <"$1/.crossfleet/relocated" && rm -rf "$1/.crossfleet/here"
}

# relocate TREE FOLDER: make the tree work once it lies at FOLDER. If that path is too long, it is left as it was built.
relocate() (
    tree=$1 here=$1/.crossfleet/here
    [ -f "$tree/.crossfleet/placeholder" ] || exit 0
    read -r placeholder loader_name <"$tree/.crossfleet/placeholder"
    wanted=$(padded "$2" "$placeholder") || { unrelocate "$tree"; exit; }
    if read_place "$tree" && [ "$place" != "$wanted" ]; then
        unrelocate "$tree" || exit
    fi

    CROSSFLEET_RELEASE=$tree
    # shellcheck source=/dev/null
    . "$tree/env.sh"
    runtime_choice=${CROSSFLEET_RUNTIME#"$CROSSFLEET_RELEASE"/}
    loader=/lib/$loader_name
    [ "$runtime_choice" != runtime ] || loader=../../runtime/$loader_name

    # `place` comes before the files and `loader` after them, so that a start which is cut off is finished by the next.
    mkdir -p "$here" &&
        printf '%s\n' "$wanted" "$runtime_choice" >"$here/place" &&
        replace_in "$tree" "$placeholder" "$wanted" <"$tree/.crossfleet/relocated" &&
        ln -sfn "../../${runtime_choice:-.crossfleet}" "$here/runtime" &&
        ln -sfn "$loader" "$here/loader"
)
