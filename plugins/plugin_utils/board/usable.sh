# Whether the login can have a service. This is also the text of the check `service`.
systemd_is_usable() {
    if ! XDG_RUNTIME_DIR=${XDG_RUNTIME_DIR:-/run/user/$(id -u)} systemctl --user show-environment >/dev/null; then
        echo "The board runs no systemd for this user. Remove the app's service, and start it with crossfleet_after_activate."
        return 1
    fi
    if [ ! -e "/var/lib/systemd/linger/$(id -un)" ] && ! loginctl --no-ask-password enable-linger; then
        echo "The service would end at logout. Run once on the board: sudo loginctl enable-linger $(id -un)"
        return 1
    fi
}
