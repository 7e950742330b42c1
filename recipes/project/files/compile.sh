#!/usr/bin/env bash
# Stands for gcc and g++ in a project's build, so that the target's flags hold whatever the project does with its own.
# The settings below are filled in for each build.
compiler=() target_flags=() compile_flags=() link_flags=() native=()
may_fix_address='' packages='' moved_usr='' private_folders=()
# @SETTINGS@

given=()
links=yes has_input='' names_cpu='' takes_value=''
for word in "$@"; do
    if [ -n "$takes_value" ]; then
        takes_value=
    else
        case $word in
        -c | -S | -E | -M | -MM | -fsyntax-only | -r) links= ;;
        -o | -x | -MF | -MT | -MQ | -Xlinker | -include) takes_value=yes ;;
        -march=native | -mcpu=native | -mtune=native)
            given+=("${native[@]}")
            continue
            ;;
        -march=* | -mcpu=*) names_cpu=yes ;;
        -m32 | -m64) continue ;; # it has looked at one of the builder's programs. No Arm compiler takes these
        -shared | -pie | -no-pie | -static | -static-pie) may_fix_address= ;;
        -s | -Wl,-s | -Wl,--strip-all) continue ;; # the symbols are taken off later, and kept
        -I/usr/include | -I/usr/include/) continue ;;
        -[IL]/usr/include/* | -L/usr/lib | -L/usr/lib/*) word=${word:0:2}$moved_usr${word:2} ;;
        /usr/include/* | /usr/lib/*-linux-*) word=$moved_usr$word ;;
        - | [!-]* | -l*) has_input=yes ;;
        esac
    fi
    given+=("$word")
done

first=()
for flag in "${target_flags[@]}"; do
    case $names_cpu$flag in
    yes-march=* | yes-mcpu=*) ;; # GCC warns of two that differ
    *) first+=("$flag") ;;
    esac
done

last=("${compile_flags[@]}")
if [ -n "$links" ] && [ -n "$has_input" ]; then
    last+=("${link_flags[@]}")
    for folder in "${private_folders[@]}"; do
        last+=("-L$packages/$folder" "-Wl,-rpath-link,$packages/$folder")
    done
fi

# still_holds FOLDER: whether the source's start and its headers are as when precompile.sh filled that folder.
still_holds() {
    cmp -s -n "$(stat -c %s "$1/preamble")" "$1/preamble" "$1/source" && b2sum --check --status "$1/sums" 2>/dev/null
}

# try_precompiled FOLDER: it returns unless it succeeds, so that only the plain command can fail the build.
try_precompiled() {
    still_holds "$1" || { rm -rf "$1"; return; }
    local use=(-include "$1/headers")
    [[ ! " ${given[*]} " =~ \ -MM?D\  ]] || use+=(-fpch-deps) # alone, that crashes GCC
    "${compiler[@]}" "${first[@]}" "${use[@]}" "${given[@]}" "${last[@]}" 2>"$1/said" && exec cat "$1/said" >&2
}

# The playbook dev makes compile_commands.json and precompiled headers from the calls that are noted here.
if [ -n "${CROSSFLEET_DEV_FOLDER:-}" ] && [ -n "$has_input" ]; then
    call=("$PWD" "${compiler[-1]}" "${first[@]}" "${given[@]}" "${compile_flags[@]}")
    read -r name _ < <(printf '%s\0' "${call[@]}" | b2sum --length=128)
    printf '%s\0' "${call[@]}" >"$CROSSFLEET_DEV_FOLDER/calls/$name"
    precompiled=$CROSSFLEET_DEV_FOLDER/preambles/$name
    own_search=${CPATH:-}${CPLUS_INCLUDE_PATH:-}${GCC_EXEC_PREFIX:-} # which precompile.sh has lacked
    [ ! -e "$precompiled/sums" ] || [ -n "$own_search" ] || try_precompiled "$precompiled"
fi

# Only here, since a project's own ccache would ask the farm for plain gcc.
[ -z "${DISTCC_HOSTS:-}" ] || export CCACHE_PREFIX=distcc
command=("${compiler[@]}" "${first[@]}" "${given[@]}" "${last[@]}")
[[ $links && $has_input && $may_fix_address ]] || exec "${command[@]}"

# On 32-bit Raspberry Pi OS a program has a fixed address by default, and assembly such as `ldr r0, =text` counts on that.
{ said=$("${command[@]}" 2>&1 >&3); } 3>&1
status=$?
if [[ $status != 0 && $said =~ 'read-only segment has dynamic relocations'|'recompile with -fPIC' ]]; then
    exec "${command[@]}" -no-pie
fi
[ -z "$said" ] || printf '%s\n' "$said" >&2
exit "$status"
