---
galaxy_info:
  author: The crossfleet developers
  description: Turn a new board with a password into a managed one
  license: GPL-3.0-or-later
  min_ansible_version: "2.19"
dependencies: []
