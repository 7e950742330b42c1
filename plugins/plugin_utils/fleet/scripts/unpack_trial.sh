# unpack_trial STACK <ARCHIVE: put a distribution in the scratch folder, in place of the one that was tried before.
hold_lock
pause
remove "$root/.work/releases"
mkdir -p "$root/.work/releases/$1"
tar -xzf - -C "$root/.work/releases/$1" --strip-components=1 --no-same-owner --warning=no-timestamp
section cores
nproc
