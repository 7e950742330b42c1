---
galaxy_info:
  author: The crossfleet developers
  description: Pack a distribution and write its manifest
  license: GPL-3.0-or-later
  min_ansible_version: "2.19"
dependencies: []
