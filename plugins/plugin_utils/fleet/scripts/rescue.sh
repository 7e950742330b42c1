# Goes before the scripts that repair or remove a release or its settings. They run in the stack's folder.
# What an app or a person wrote there is moved to `rescued`. rescue.py reads the sections.

# name_rescue FOLDER: set `rescue` to a path that is not in use.
name_rescue() {
    number=1
    while [ -e "rescued/${1##*/}.$number" ]; do
        number=$((number + 1))
    done
    rescue=rescued/${1##*/}.$number
}

# rescue_from FOLDER <PATHS: each path starts with ./ and ends with a NUL. A folder comes before what it holds.
rescue_from() {
    name_rescue "$1"
    # shellcheck disable=SC2016
    xargs -0r sh -ec '
        from=$0 to=$1
        shift
        umask 077
        for path; do
            [ -e "$from/$path" ] || [ -L "$from/$path" ] || continue
            [ -d "$to/${path%/*}" ] || mkdir -p "$to/${path%/*}"
            mv -T "$from/$path" "$to/$path"
        done' "$1" "$rescue"
    [ ! -d "$rescue" ] || section "rescued $rescue"
}

# rescue_whole FOLDER: one rename, which works whoever owns what is inside.
# For a release, the section holds its manifest, so that the controller can have the release's own files deleted.
rescue_whole() {
    name_rescue "$1"
    (umask 077 && mkdir -p rescued)
    open_folders "$1"
    mv -T "$1" "$rescue"
    sync_only rescued "$(dirname "$1")"
    section "rescued $rescue"
    [ ! -f "records/${1##*/}.json" ] || cat "records/${1##*/}.json"
}
