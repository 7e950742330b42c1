---
major_changes:
  - >-
    The playbook ``dev`` builds an app after each save, starts it again on one board and shows its output. It makes no release. The
    controller needs one more Python package, ``watchfiles``.
minor_changes:
  - After an edit of a CMake library that ``crossfleet_sources`` takes from a ``path``, only the objects that it touches are compiled.
  - The tables that end a run fit 80 columns. Where they would not, the checks and the models' figures go on in parts below.
  - In a checkout, ``make try-hardware`` tries crossfleet on your own boards, and writes a report that names no host.
bugfixes:
  - >-
    An app's kept build folder is no longer used where Ninja's list of headers may be wrong, as after an edit of a header that was identical
    to another. Nor is it used after a power cut has emptied one of its files.
