# Goes before the scripts that move `current`. They run in the stack's folder.

# Make a release the live one. With no name, none is.
switch_to() {
    flush .
    if [ -n "$1" ]; then
        point current "releases/$1"
    else
        rm -f current
    fi
    flush .
}

# note_before RELEASE BEFORE: say where a rollback from the release leads.
note_before() {
    [ -z "$2" ] || point "records/$1.before" "../releases/$2"
}
