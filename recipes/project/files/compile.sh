#!/usr/bin/env bash
# Stands for gcc and g++ in a project's build, so that the target's flags hold whatever the project does with its own.
# The settings below are filled in for each build.
compiler=() target_flags=() compile_flags=() link_flags=() native=()
packages='' moved_usr='' private_folders=()
# @SETTINGS@

given=()
links=yes has_input='' names_cpu='' names_state='' is_old_cpu='' takes_value=''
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
        -march=* | -mcpu=*)
            names_cpu=yes
            case ${word#*=} in armv[456]* | arm[19]*) is_old_cpu=yes ;; esac
            ;;
        -m32 | -m64) continue ;; # it has looked at one of the builder's programs. No Arm compiler takes these
        -marm | -mthumb) names_state=yes ;;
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
# Raspberry Pi OS's compiler has this by default. Debian's has Thumb, which cannot pass floats on such a CPU.
[ -z "$is_old_cpu" ] || [ -n "$names_state" ] || first+=(-marm)

last=("${compile_flags[@]}")
if [ -n "$links" ] && [ -n "$has_input" ]; then
    last+=("${link_flags[@]}")
    for folder in "${private_folders[@]}"; do
        last+=("-L$packages/$folder" "-Wl,-rpath-link,$packages/$folder")
    done
fi

# Only here, since a project's own ccache would ask the farm for plain gcc.
[ -z "${DISTCC_HOSTS:-}" ] || export CCACHE_PREFIX=distcc
exec "${compiler[@]}" "${first[@]}" "${given[@]}" "${last[@]}"
