# list_files STACK FOLDER: list what a release's folder really holds, with each file's hash.
cd "$root/$1/$2"

# This comes first, so that it does not vouch for what an app writes meanwhile.
section fingerprint
fingerprint .

# What cannot be read gets no hash, and so counts as changed.
section entries
find . -mindepth 1 -path ./.crossfleet/here -prune -o -printf '%y\0%m\0%P\0%l\0' || :
section hashes
find . -type f -exec sha256sum {} + || :

# A relocated file counts as it was built. One that still has the placeholder would not work, and counts as changed.
section relocated
if read_place .; then
    # shellcheck disable=SC2016
    xargs -0r sh -c 'for file; do sed -e "$0" -- "$file" | sha256sum; printf "%s\0" "$file"; done' \
        "$(replacing "$placeholder" ""); $(replacing "$place" "$placeholder")" <.crossfleet/relocated || :
fi
