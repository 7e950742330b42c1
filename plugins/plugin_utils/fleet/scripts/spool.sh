# spool NUMBER <DATA: keep a piece of the next command's input, which comes slowly under an upload limit.
hold_lock
make_work
pause
[ "$1" != 0 ] || (umask 077 && : >"$root/.work/spool")
cat >>"$root/.work/spool"
