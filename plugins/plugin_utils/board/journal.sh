# show_journal IDENTIFIER OPTION... The journal may not know the unit of a program that ended at once, but has its name.
# This is also the start of a service's script keep_log.
show_journal() {
    app=$1 uid=$(id -u)
    shift
    journalctl --quiet --no-pager "$@" \
        "_UID=$uid" "_SYSTEMD_USER_UNIT=$unit" + "_UID=$uid" "USER_UNIT=$unit" + "_UID=$uid" "SYSLOG_IDENTIFIER=$app"
}
