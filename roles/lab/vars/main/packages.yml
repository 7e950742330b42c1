---
# scripts/setup reads this list too.
__lab_host_packages:
  - debian-archive-keyring
  - gpg
  - iproute2
  - mmdebstrap
  - openssh-client
  - qemu-user-static
  - socat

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

__lab_board_links:
  usr/bin/awk: mawk
  usr/bin/c++: g++
  usr/bin/cc: gcc
