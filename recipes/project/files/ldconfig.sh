#!/usr/bin/env bash
# Stands for ldconfig in the imitated board. It gives each of the board's libraries the link by which programs name it.
folders=()
# @SETTINGS@

for word in "$@"; do
    case $word in
    -n) folders=() ;;
    -p | --print-cache)
        find -L "${folders[@]}" "/usr/lib/$TRIPLET" -maxdepth 1 -name 'lib*.so*' -printf '\t%f (libc6) => %p\n'
        exit 0
        ;;
    [!-]*) folders+=("$word") ;;
    esac
done

for folder in "${folders[@]}"; do
    for library in "$folder"/lib*.so*; do
        [[ -f $library && ! -L $library ]] || continue
        facts=$(readelf --file-header --dynamic "$library" 2>/dev/null)
        [[ $facts =~ Machine:\ +(ARM|AArch64).*soname:\ \[([^]/]+)\] ]] || continue
        link=$folder/${BASH_REMATCH[2]}
        [ -e "$link" ] || ln -sf "${library##*/}" "$link"
    done
done
