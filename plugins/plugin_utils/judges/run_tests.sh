# shellcheck shell=sh
# Runs a project's own tests. It is sent with them, and followed by a function `test_NUMBER` for each.
# Its arguments are the mark for its lines, and the numbers of the tests to run.
mark=$1 tests=${0%/*}/tests
shift

# one BYTES SECONDS FOLDER [NAME=VALUE...] COMMAND...: the start and the end of a long output are kept.
one() {
    bytes=$1 seconds=$2 folder=$3
    shift 3
    (mkdir -p "$folder" && cd "$folder" && exec timeout -k 5 "$seconds" env "$@") </dev/null >"$tests.log" 2>&1
    status=$?
    { head -c "$bytes" && tail -c "$bytes"; } <"$tests.log"
    return "$status"
}

run_tests() {
    for number; do
        printf '\n%s began %s\n' "$mark" "$number"
        "test_$number"
        printf '\n%s ended %s\n' "$mark" "$?"
    done
}
