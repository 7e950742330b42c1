# shellcheck shell=sh
# Runs a project's own tests. It is sent with them, and followed by a function `test_NUMBER` for each.
# Its arguments are the mark for its lines, and the numbers of the tests to run.
mark=$1 tests=${0%/*}/tests
shift

# one SECONDS FOLDER [NAME=VALUE...] COMMAND...: the start and the end of a long output are kept.
one() {
    seconds=$1 folder=$2
    shift 2
    (mkdir -p "$folder" && cd "$folder" && exec timeout -k 5 "$seconds" env "$@") </dev/null >"$tests.log" 2>&1
    status=$?
    { head -c 32K && tail -c 32K; } <"$tests.log"
    return "$status"
}

run_tests() {
    for number; do
        printf '\n%s began %s\n' "$mark" "$number"
        "test_$number"
        printf '\n%s ended %s\n' "$mark" "$?"
    done
}
