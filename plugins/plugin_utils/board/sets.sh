# A set is the revisions that were live together. `.sets` has a line for each, the newest first, for sets.py.
# A rollback writes nothing there: the line of the live set is the board's place in that history.

# Before a deploy is confirmed, put its set at the head. Those that were rolled back from are forgotten.
note_set() {
    [ "$kind" = deploy ] && [ -n "$moves" ] || return 0
    set -- "$root"/*/current
    [ $# -gt 1 ] || [ -e "$root/.sets" ] || return 0
    new_set=set old_set=set
    for link; do
        name=${link%/*} && name=${name##*/}
        read_live "$name"
        new_set="$new_set${live:+ $name=$live}"
        for_moves take_fallback_of "$name"
        old_set="$old_set${live:+ $name=$live}"
    done
    { printf '%s\n' "$new_set" && print_sets_from "$old_set" | grep -vxF -m 99 "$new_set"; } | put "$root/.sets"
}

take_fallback_of() {
    [ "$stack" != "$1" ] || live=$fallback
}

print_sets_from() {
    printf '%s\n' "$1"
    grep -sxF -m 1 -A 100 "$1" "$root/.sets" | tail -n +2
}

forget_in_sets() {
    [ -e "$root/.sets" ] || return 0
    sets=$(sed "s/ $stack=[0-9a-f-]*//" "$root/.sets")
    case $sets in
    *=*) ! has_free_space "$root" || printf '%s\n' "$sets" | put "$root/.sets" ;;
    *) rm "$root/.sets" ;;
    esac
}
