# Goes before the scripts that move `current`. They run in the stack's folder.

# Make a release the live one. With no name, none is.
# Its files were flushed before it got its name, so only folders are left to sync. An old sync does everything.
switch_to() {
    sync . releases records 2>/dev/null || sync
    if [ -n "$1" ]; then
        point current "releases/$1"
    else
        rm -f current
    fi
    sync . 2>/dev/null || sync
}

# note_before RELEASE BEFORE: say where a rollback from the release leads.
note_before() {
    [ -z "$2" ] || point "records/$1.before" "../releases/$2"
}
