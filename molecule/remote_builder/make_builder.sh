#!/bin/bash
# make_builder.sh FOLDER: a Debian 13 root with sshd, Python and a login that has sudo, and an ssh_config that reaches it.
# Each connection starts an sshd inside the root, in a mount namespace of its own, so nothing listens or stays mounted.
set -euo pipefail

mkdir -p "$1"
cd "$1"
sudo=$([ "$EUID" = 0 ] || echo sudo)

ssh-keygen -q -t ed25519 -N '' -f key
$sudo mmdebstrap --variant=apt --include=openssh-server,python3,python3-apt,sudo trixie root
$sudo chroot root useradd --create-home --password '*' maker
$sudo install -D -m 644 key.pub root/home/maker/.ssh/authorized_keys
echo 'maker ALL=(ALL) NOPASSWD: ALL' | $sudo tee root/etc/sudoers.d/maker >/dev/null
$sudo mkdir -p root/run/sshd
echo "debian13 $(cat root/etc/ssh/ssh_host_ed25519_key.pub)" >known_hosts

enter='mount --bind root root && mount --rbind /dev root/dev && mount --rbind /proc root/proc'
cat >ssh_config <<END
Host debian13
  User maker
  IdentityFile "$PWD/key"
  UserKnownHostsFile "$PWD/known_hosts"
  StrictHostKeyChecking yes
  ProxyCommand $sudo unshare --mount --wd="$PWD" sh -c '$enter && exec chroot root /usr/sbin/sshd -i'
END
