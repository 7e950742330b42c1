#!/bin/bash
# make.sh ROOT SYSTEM MIRROR: as root, make a Debian root that differs from Debian as SYSTEM does.
# Like a newcomer's machine, it has little but make and sudo. docs/hosts.md lists the differences.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
root=$1
system=$2
mirror=$3

packages=ca-certificates,make,mount,passwd,procps,python3,sudo
case $system in
ubuntu-22.04)
    suite=bookworm codename=jammy
    packages+=,g++-11,g++-11-arm-linux-gnueabihf
    ;;
ubuntu-24.04 | cloud-image)
    suite=trixie codename=noble
    ;;
ubuntu-26.04)
    suite=sid codename=resolute
    packages+=,g++-15,g++-15-arm-linux-gnueabihf,rust-coreutils,sudo-rs
    ;;
esac

make_root() {
    mmdebstrap --variant=apt --include="$packages" --skip=cleanup/apt/lists \
        --dpkgopt=force-unsafe-io --dpkgopt='path-exclude=/usr/share/doc/*' \
        --dpkgopt='path-include=/usr/share/doc/*/copyright' --dpkgopt='path-exclude=/usr/share/locale/*' \
        --aptopt='Acquire::Check-Valid-Until "false"' --aptopt='Acquire::Languages "none"' \
        "$suite" "$root" "$mirror"
    printf 'ID=ubuntu\nID_LIKE=debian\nVERSION_CODENAME=%s\n' "$codename" >"$root/usr/lib/os-release"
}

# The stand-in reaches the package registries as this machine does.
copy_network_settings() {
    cp --recursive /usr/local/share/ca-certificates "$root/usr/local/share"
    chroot "$root" update-ca-certificates
    cp /etc/hosts "$root/etc"
    if [ -e /etc/pip.conf ]; then
        cp /etc/pip.conf "$root/etc"
    fi
}

add_user() {
    chroot "$root" useradd --create-home --groups sudo newcomer
    echo 'newcomer:open sesame' | chroot "$root" chpasswd
}

# As in a cloud image, apt takes Debian from a list of mirrors, and has fetched its indexes.
use_mirror_list() {
    echo "$mirror" >"$root/etc/apt/mirrors.list"
    echo "deb [trusted=yes] mirror+file:///etc/apt/mirrors.list $suite main" >"$root/etc/apt/sources.list"
}

# apt sees one repository, labelled Ubuntu. Its index is a local copy of Debian's, and its packages come from Debian.
hide_debian() {
    local architecture dist=$root/srv/ubuntu/dists/$codename
    architecture=$(dpkg --print-architecture)
    local index=main/binary-$architecture/Packages
    mkdir -p "$(dirname "$dist/$index")"
    /usr/lib/apt/apt-helper cat-file "$root"/var/lib/apt/lists/*_Packages* >"$dist/$index"
    cat >"$dist/Release" <<END
Origin: Ubuntu
Label: Ubuntu
Codename: $codename
Date: $(date --utc --rfc-email)
SHA256:
 $(sha256sum <"$dist/$index" | cut -d ' ' -f 1) $(stat --format=%s "$dist/$index") $index
END
    printf 'file:/srv/ubuntu\ttype:index\n%s\ttype:deb\n' "$mirror" >"$root/etc/apt/mirrors.list"
    echo "deb [trusted=yes] mirror+file:/etc/apt/mirrors.list $codename main" >"$root/etc/apt/sources.list"
    rm "$root"/var/lib/apt/lists/*_*
}

restrict_user_namespaces() {
    chroot "$root" dpkg-divert --rename --divert /usr/bin/unshare.real /usr/bin/unshare
    install "$here/unshare" "$root/usr/bin/unshare"
    install "$here/apparmor_parser" "$root/usr/sbin/apparmor_parser"
    install -D -m 644 /dev/null "$root/etc/apparmor.d/unprivileged_userns"
}

# The compilers and the keyring come later, with `make lab`, so apt makes these changes after each installation.
add_differences() {
    install "$here/differ.sh" "$root/usr/local/sbin/differ"
    echo "DPkg::Post-Invoke { \"/usr/local/sbin/differ $codename\"; };" >"$root/etc/apt/apt.conf.d/90differ"
    chroot "$root" /usr/local/sbin/differ "$codename"
}

make_root
copy_network_settings
add_user
if [ "$system" = cloud-image ]; then
    use_mirror_list
else
    hide_debian
fi
if [ "$codename" != jammy ]; then
    restrict_user_namespaces
else
    # Here sudo itself would ask for the password, on a terminal that a test lacks.
    echo 'newcomer ALL=(ALL) NOPASSWD: ALL' >"$root/etc/sudoers.d/newcomer"
fi
add_differences
