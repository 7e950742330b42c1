# Checks. The board judges a plain one itself, by its exit code and the text that it must print.
# The controller runs the others, one command at a time, while the order waits.

# run_check STACK REVISION SECONDS INPUT COMMAND NAME ARGUMENT...: run it in the scratch folder, and set `rc`.
run_check() {
    running=$root/.work/job scratch=$root/.work/$1.scratch
    export CROSSFLEET_RELEASE="$root/$1/releases/${2%-*}"
    printf %s "$4" >"$running/stdin"
    [ -d "$scratch" ] || mkdir "$scratch"
    echo "$2" >"$scratch.revision" # for a launcher that is started through sudo
    cd "$scratch"
    checked_stack=$1 checked_revision=$2 limit=$3
    shift 4
    read_uptime
    deadline=$((now + limit))

    # The log keeps the first and last 8 MiB, so a check that prints without end cannot fill the card.
    capture 'head -c 8M && exec tail -c 8M' run_limited "$limit" "$checked_stack" "$checked_revision" '' "$@" \
        5>"$running/log" 6>"$running/pid" 7<"$running/stdin"
    # The next controller takes this file when it stops a check that was abandoned.
    [ -e "$running/pid" ] || exit 1
    : >"$running/pid"
}

# check_job STACK REVISION SECONDS INPUT COMMAND NAME ARGUMENT...: one command of a check that the controller judges.
check_job() {
    run_check "$@"
    echo "$rc" >"$running/outcome"
}

# take_check NUMBER: run a plain check of the order, unless it has passed before.
take_check() (
    "check_$1"
    read_earlier_checks
    if [ -z "$blocker" ] && { $is_known || { $may_reuse && [ -e "$pass" ]; }; }; then
        conclude_check "$1" cached
    else
        run_plain_check "$1"
    fi
)

# Set `blocker` to an earlier check that has failed, and `pass` to the file that stands for a pass of this one.
# A pass after a check that was skipped says nothing of a run in which that check has left its files.
read_earlier_checks() {
    blocker='' pass=$root/$stack/passed/$key
    for earlier in $after; do
        read -r verdict <"$job/check.$earlier"
        case $verdict in
        passed | cached) ;;
        skipped | blocked) pass=$pass-$earlier ;;
        *) blocker=${blocker:-$earlier} ;;
        esac
    done
}

run_plain_check() (
    "check_$1"
    for earlier in $after; do
        read -r verdict <"$job/check.$earlier"
        [ "$verdict" != cached ] || run_plain_check "$earlier" # its files are needed
    done
    read_earlier_checks
    if [ -n "$blocker" ]; then
        conclude_check "$1" blocked "$blocker"
        exit
    fi

    set_status "running check $stack $1"
    read_uptime
    began=$((now * 100 + 1$hundredths))
    judge_plain_check
    read_uptime
    conclude_check "$1" "$verdict" "$rc $((now * 100 + 1$hundredths - began))"
    print_excerpt "$running/log"
)

judge_plain_check() {
    rc=0
    [ -z "$requires" ] || run_check "$stack" "$revision" "$seconds" '' "$requires" "$check_name"
    verdict=failed
    if [ "$rc" = 0 ]; then
        run_check "$stack" "$revision" "$seconds" "$input" "$command" "$check_name"
    elif [ "$rc" -le 128 ]; then # a requirement that was killed says nothing of the board
        verdict=skipped
    fi

    if [ "$rc" = 0 ]; then
        verdict=passed
        [ -z "$expect" ] || has_printed "$expect" || verdict=lacking
    elif has_timed_out; then
        verdict=timeout
    fi
}

# has_printed TEXT: it may have several lines. A shell drops NULs and a last line's end, so \1 stands in for them.
has_printed() {
    case $(tr '\0' '\1' <"$running/log" && printf '\1') in
    *"$1"*) ;;
    *) return 1 ;;
    esac
}

# conclude_check NUMBER VERDICT [DETAILS]. A pass only saves time, so a full card does without the note of it.
conclude_check() {
    echo "$2" >"$job/check.$1"
    [ -d "${pass%/*}" ] || mkdir "${pass%/*}" 2>/dev/null || :
    if is_among "$2" "passed cached" && $may_note; then
        true 2>/dev/null >"$pass" || :
    elif [ -e "$pass" ]; then
        rm "$pass"
        sync_only "${pass%/*}"
    fi
    is_among "$2" "passed cached skipped blocked" || : >"$job/failed"
    section "check $1"
    echo "$2 ${3-}"
}

print_excerpt() {
    [ -s "$1" ] || return 0
    size=$(wc -c <"$1")
    if [ "$size" -le 8000 ]; then
        cat "$1"
    else
        head -c 2000 "$1"
        printf '\n[%s bytes left out]\n' $((size - 7900))
        tail -c 5900 "$1"
    fi
}

forget_old_passes() {
    set -- passed/*
    [ $# -le 200 ] || (cd passed && keep_newest 100)
}
