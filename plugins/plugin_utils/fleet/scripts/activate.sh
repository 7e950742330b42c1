# activate STACK RELEASE BEFORE: make a release live, with no hooks to run.
hold_lock
cd "$root/$1"
note_before "$2" "$3"
switch_to "$2"
[ ! -L pending ] || rm pending
