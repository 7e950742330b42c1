# Goes before unpack.sh. patches.py describes the files of a patch.

pieces() {
    while read -r file offset length; do
        dd if="$file" iflag=skip_bytes,count_bytes bs=1M skip="$offset" count="$length"
    done <steps
}

# apply_patch FOLDER: `old` and `result` there are links. It fails unless the result has the right hash.
apply_patch() (
    cd "$1" || exit
    if [ -s fixes ]; then
        # A fix goes before its line, and pushes the wrong bytes out.
        pieces | base64 -w 4 | paste -d '\0' fixes - | cut -b 1-4 | base64 -d
    else
        pieces
    fi >result
    sha256sum -c --status sum && touch -r sum result
)
