# find_dataset STACK NAME: say whether the board has it, undamaged. crossfleet 1.1.0 kept no checksums.
cd "$root/$1/datasets/$2" 2>/dev/null || exit 0
if [ ! -f .md5 ] || md5sum -c --status .md5 2>/dev/null; then
    section found
fi
