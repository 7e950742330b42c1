# chunks STACK CHUNK...: say how much of each chunk has arrived, and remove those of other uploads.
hold_lock
cd "$root/$1/incoming" 2>/dev/null || exit 0
shift

for chunk in *; do
    case " $* " in
    *" $chunk "*) ;;
    *) rm -f -- "$chunk" ;;
    esac
done
section sizes
find . -type f -printf '%f %s\n'
