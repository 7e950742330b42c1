---
galaxy_info:
  author: The crossfleet developers
  description: Make the table, report.json, junit.xml and report.html from saved results
  license: GPL-3.0-or-later
  min_ansible_version: "2.19"
dependencies: []
