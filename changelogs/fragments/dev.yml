---
major_changes:
  - >-
    The playbook ``dev`` builds an app after each save, starts it again on one board and shows its output. It makes no release. The
    controller needs one more Python package, ``watchfiles``.
