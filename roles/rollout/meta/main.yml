---
galaxy_info:
  author: The crossfleet developers
  description: Private. Decide which boards are deployed to, and in which order
  license: GPL-3.0-or-later
  min_ansible_version: "2.19"
dependencies: []
