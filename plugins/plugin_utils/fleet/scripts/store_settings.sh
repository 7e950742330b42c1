# store_settings STACK HASH <TAR: put an app's settings beside its releases, or mend them where they stand.
hold_lock
cd "$root/$1"
folder=settings/$2
umask 077

trap 'remove staging; write_lease "$controller"; section end' EXIT
mkdir -p staging/config settings
tar -xzf - -C staging --no-same-owner --warning=no-timestamp
(cd staging && find . -type f) >"records/$2.files"
flush .

# The login cannot move another user's folder, but it can move what holds that.
[ -z "$(find "$folder" -type d ! -uid "$(id -u)" 2>/dev/null)" ] || rescue_whole "$folder"
if [ ! -d "$folder" ]; then
    mv -T staging "$folder"
    sync_only settings
else
    # File by file, as a service may be reading them.
    open_folders "$folder"
    # shellcheck disable=SC2016
    (cd "$folder" && find . -mindepth 1 -exec sh -c '
        for path; do
            if [ -L "$path" ]; then
                false
            elif [ -f "$path" ] && [ -f "$0/$path" ]; then
                [ "$(sha256sum <"$path")" = "$(sha256sum <"$0/$path")" ]
            else
                [ -d "$path" ] && [ -d "$0/$path" ]
            fi || printf "%s\0" "$path"
        done' "$root/$1/staging" {} +) | rescue_from "$folder"
    (cd staging && find . -type d -exec mkdir -p "../$folder/{}" \; -o -exec mv -fT {} "../$folder/{}" \;)
    flush .
fi
