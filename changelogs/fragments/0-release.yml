---
release_summary: >-
  Builds that see only their inputs, apps in Python, Rust and Go, a registry for a team, boards that pull their releases, and an edit loop.
  Read the porting guide and the security fixes before you upgrade.
breaking_changes:
  - The controller needs more Python packages. After the upgrade, run ``pip install -r requirements.txt`` again.
