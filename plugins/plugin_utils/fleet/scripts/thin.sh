# thin STACK FOLDER <PATHS: delete a release's own files from a rescued folder, and say whether any other is left.
hold_lock
pause
cd "$root/$1"

# What belongs to another user stays.
(cd "$2" && exec xargs -0r rm -rf -- .crossfleet/here) || :
find "$2" -depth -type d -empty -delete || :
if [ -d "$2" ]; then
    section left
else
    rmdir --ignore-fail-on-non-empty rescued
fi
