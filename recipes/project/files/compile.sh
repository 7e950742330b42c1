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

# For the compile_commands.json of the playbook dev.
if [ -n "${CROSSFLEET_COMPILER_CALLS:-}" ] && [ -n "$has_input" ]; then
    printf '%s\0' "$PWD" "${compiler[-1]}" "${first[@]}" "${given[@]}" "${compile_flags[@]}" >"$CROSSFLEET_COMPILER_CALLS/$$-$RANDOM"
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
