---
# scripts/setup reads this list too. QEMU's package, whose name differs by release, is named by files/qemu-package.
__lab_host_packages:
  - debian-archive-keyring
  - debootstrap
  - gpg
  - iproute2
  - mmdebstrap
  - openssh-client
  - socat

# Installed only when a VM is first started.
__lab_vm_host_tools:
  - cpio
  - e2fsprogs
  - fakeroot
  - qemu-system-arm

__lab_board_packages:
  - base-files
  - bash
  - coreutils
  - dash
  - debianutils
  - diffutils
  - findutils
  - g++
  - grep
  - gzip
  - hostname
  - libc-bin
  - make
  - mawk
  - netbase
  - openssh-server
  - pkg-config
  - procps
  - sed
  - tar
  - util-linux

__lab_vm_board_packages:
  - dbus
  - gdbserver
  - iproute2
  - libpam-systemd
  - locales-all
  - mount
  - sudo
  - systemd-sysv
  - tzdata

__lab_board_links:
  usr/bin/awk: mawk
  usr/bin/c++: g++
  usr/bin/cc: gcc
