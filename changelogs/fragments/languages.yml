---
major_changes:
  - >-
    An app may be in Python, Rust or Go, with ``build: python``, ``cargo`` or ``go``, and with the checks ``pytest``, ``cargo`` and ``go``.
    A Python release carries its interpreter, unless the app sets ``board_python``.
minor_changes:
  - A Makefile that calls ``cargo`` or ``go`` builds for the board.
  - "``crossfleet.lock`` has format 2 once it holds a Python app. Files of format 1 are read as before."
breaking_changes:
  - >-
    A check that is just ``pytest``, ``cargo``, ``cargo test``, ``go``, ``go test``, ``make``, ``make check`` or ``make test`` stands for the
    project's own tests. To run a program of that name, write ``command pytest``.
  - >-
    A build's inputs leave out ``__pycache__``, and folders that have a ``CACHEDIR.TAG``, such as Cargo's ``target``. If the app needs
    such a folder, delete the tag.
