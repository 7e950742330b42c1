# libraries TRIPLET PATTERN SONAME...: find each library, and print the symbol versions in it that match the pattern.
triplet=$1 pattern=$2
shift 2

folders="/usr/local/lib/$triplet /usr/local/lib /lib/$triplet /usr/lib/$triplet /lib /usr/lib"
for soname; do
    # Vendors keep their libraries in further folders, which only the loader's configuration names.
    [ -e "/usr/lib/$triplet/$soname" ] || [ -e "/lib/$triplet/$soname" ] ||
        folders="$folders $(grep -hs '^/' /etc/ld.so.conf /etc/ld.so.conf.d/*.conf || :)"
    for folder in $folders; do
        case $folder/ in
        */"$triplet"/*) ;;
        *-linux-*) continue ;; # another architecture's
        esac
        [ -e "$folder/$soname" ] || continue
        section "library $soname"
        [ -z "$pattern" ] || grep -azxE "$pattern" "$folder/$soname" || :
        break
    done
done
