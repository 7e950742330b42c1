# remove_stack STACK DATA: remove what is left of a retired stack. If DATA is "data", remove the app's own files too.
hold_lock
cd "$root/$1"

# Unless the data goes too, every release and all settings have been pruned. So what is left there is a person's.
for folder in releases settings; do
    [ "$2" = data ] || [ ! -d "$folder" ] || rmdir "$folder" 2>/dev/null || rescue_whole "$folder"
done
# No power cut may leave a release half removed under its own name.
[ ! -d releases ] || mv -T releases staging
sync_only .
remove config datasets healthy incoming passed.json pending records recovered recovery settings staging ./*.new
[ "$2" != data ] || remove data rescued
rmdir "$root/$1" 2>/dev/null || section left
sync_only "$root"
