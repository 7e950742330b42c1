---
galaxy_info:
  author: The crossfleet developers
  description: Put built stacks on a board, and activate them once their checks pass there
  license: GPL-3.0-or-later
  min_ansible_version: "2.19"
dependencies: []
