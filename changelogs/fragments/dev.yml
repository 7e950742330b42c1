---
major_changes:
  - >-
    The playbook ``dev`` builds an app after each save, starts it again on one board and shows its output. It makes no release.
minor_changes:
  - After an edit of a CMake library that ``crossfleet_sources`` takes from a ``path``, only the objects that it touches are compiled.
  - The table of boards that ends a run fits 80 columns. Where it would not, the checks and the models' figures go on in parts below.
  - In a checkout, ``make try-hardware`` tries crossfleet on your own boards, and writes a report that names no host.
bugfixes:
  - >-
    An app's kept build folder no longer keeps an old object where Ninja's list of headers is wrong, as after an edit of a header that was
    identical to another. It is not used after a power cut has emptied one of its files.
