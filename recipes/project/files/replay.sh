#!/bin/sh
# Stands for a compiler or one of its tools in `make check`, under that tool's name.
# On the builder it runs the real one, and records what came of it. On a board it repeats that.
#
#   KEY.NUMBER/status, printed    of the NUMBERth call with these arguments
#   KEY.NUMBER/output/NAME        the program or the library that it linked
tool=${0##*/} calls=${0%/bin/*}

# A macro may hold the date, a folder has another path on the board, and libtool puts its process's number in a name.
# So those are not in the key.
case $PWD in
*/_source*) key="$tool ${PWD#*/_source}" ;;
*) key=$tool ;;
esac
output='' dependencies='' previous='' sources='' stage=link
for word; do
    case $previous in
    -o) output=$word ;;
    -MF) dependencies=$word ;;
    esac
    case $word in
    -o?*) output=${word#-o} ;;
    -c) stage=compile ;;
    -E | -S | -M | -MM) stage=text ;;
    *.c | *.cc | *.cpp | *.cxx | *.C | *.s | *.S) sources="$sources ${word##*/}" ;;
    esac
    case $word in
    -D*) ;;
    */[0-9]*-lt-*) key="$key lt-${word##*-lt-}" ;;
    *) key="$key ${word##*/}" ;;
    esac
    previous=$word
done
[ "${tool##*-}" != cpp ] || stage=text
[ "$stage$output" != link ] || [ -z "$sources" ] || output=a.out
key=$(printf %s "$key" | cksum | tr ' ' -)

number=1
if [ -n "${CROSSFLEET_RECORDED_PATH-}" ]; then
    until mkdir "$calls/$key.$number" 2>/dev/null; do
        number=$((number + 1))
    done
    call=$calls/$key.$number
    PATH=$CROSSFLEET_RECORDED_PATH "$tool" "$@" >"$call/printed"
    status=$?
    echo "$status" >"$call/status"
    cat "$call/printed"
    [ "$stage" != text ] || : >"$call/printed" # no source code goes to a board
    if [ "$status$stage" = 0link ] && [ -f "$output" ]; then
        mkdir "$call/output"
        install "$output" "$call/output"
    fi
    exit "$status"
fi

while [ -e "$calls/$key.$number/repeated" ] && [ -d "$calls/$key.$((number + 1))" ]; do
    number=$((number + 1))
done
call=$calls/$key.$number
if [ ! -f "$call/status" ]; then
    echo "The builder's run of these tests never came to this command, so the board lacks its result: $tool $*" >&2
    exit 1
fi
: >"$call/repeated"
read -r status <"$call/status"
if [ "$status" != 0 ]; then
    echo "This command has failed on the builder, whose log says why: $tool $*" >&2
    exit "$status"
fi

[ ! -s "$call/printed" ] || cat "$call/printed"
[ -z "$dependencies" ] || : >"$dependencies"
if [ -d "$call/output" ]; then
    cp --remove-destination "$call/output"/* "$output"
elif [ -n "$output" ]; then
    : >"$output"
elif [ "$stage" = compile ]; then
    for source in $sources; do
        : >"${source%.*}.o"
    done
elif [ "${tool##*-}" = ar ]; then
    for word; do
        case $word in *.a) : >>"$word" && break ;; esac
    done
fi
