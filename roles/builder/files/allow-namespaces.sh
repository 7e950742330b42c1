#!/bin/sh
# allow-namespaces.sh UID: as root, let one user make the namespaces in which a build imitates a board.
#
# From 23.10, Ubuntu's AppArmor leaves a user namespace powerless unless a profile exempts the program that makes it.
# Exempting unshare itself would lift that for everyone, so the profile is for a copy that only the user's group may run.
set -eu
folder=/usr/local/libexec/crossfleet
profile=/etc/apparmor.d/crossfleet-unshare

cat >"$profile" <<END
abi <abi/4.0>,
include <tunables/global>

profile crossfleet-unshare $folder/unshare-* flags=(unconfined) {
  userns,
}
END
/usr/sbin/apparmor_parser --replace "$profile" || { rm "$profile"; exit 1; }
install -d -m 755 "${folder%/*}" "$folder"
install -m 750 -o root -g "$(id -g "$1")" /usr/bin/unshare "$folder/unshare-$1"
