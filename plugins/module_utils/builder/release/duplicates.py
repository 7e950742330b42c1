"""A file that reaches a release in several ways is shipped once, with links in its other places."""

from __future__ import annotations

import os
from collections import defaultdict
from pathlib import Path

from ... import trees
from ...files import file_sha256
from . import project_files

# What is installed stays a file. After that come the app's `files`, and last what its programs name.
_RANKS = {"files": 1, project_files.FOLDER: 2}


def link(top: Path) -> None:
    alike = defaultdict(list)
    for name, path in trees.listing(top).items():
        if path.is_file() and not path.is_symlink():
            status = path.stat()
            alike[path.name, status.st_size, status.st_mode].append((_RANKS.get(name.partition("/")[0], 0), path))
    for ranked in alike.values():
        if len({rank for rank, _ in ranked}) > 1:
            _link_copies(sorted(ranked))


def _link_copies(ranked: list[tuple[int, Path]]) -> None:
    first: dict[str, tuple[int, Path]] = {}
    for rank, path in ranked:
        first_rank, original = first.setdefault(file_sha256(path), (rank, path))
        if first_rank < rank:
            path.unlink()
            path.symlink_to(os.path.relpath(original, path.parent))
