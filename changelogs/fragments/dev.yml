---
major_changes:
  - >-
    The playbook ``dev`` builds an app after each save, starts it again on one board and shows its output. It makes no release. The
    controller needs one more Python package, ``watchfiles``.
minor_changes:
  - After an edit of a CMake library that ``crossfleet_sources`` takes from a ``path``, only the objects that it touches are compiled.
