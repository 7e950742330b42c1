---
galaxy_info:
  author: The crossfleet developers
  description: Install a cross toolchain for Arm
  license: GPL-3.0-or-later
  min_ansible_version: "2.19"
dependencies: []
