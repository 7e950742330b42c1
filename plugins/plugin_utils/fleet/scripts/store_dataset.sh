# store_dataset STACK NAME <ARCHIVE: it appears whole, in one rename.
hold_lock
pause
cd "$root/$1"
remove dataset.new
mkdir -p dataset.new datasets
if ! tar -xzf - -C dataset.new --no-same-owner --warning=no-timestamp; then
    remove dataset.new
    exit 1
fi
sums=$(cd dataset.new && find . -type f -exec md5sum {} +)
printf '%s\n' "$sums" >dataset.new/.md5
flush dataset.new
remove "datasets/$2"
mv -T dataset.new "datasets/$2"
