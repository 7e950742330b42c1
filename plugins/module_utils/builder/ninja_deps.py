"""What Ninja has noted of the files that each compile has read, and when that is not all of them."""

from __future__ import annotations

import collections
import re
from pathlib import Path
from typing import Iterable, Mapping

from ..commands import capture


def files_by_object(build: Path, environment: Mapping[str, str]) -> dict[str, list[str]]:
    """For each object, its source and headers. Each name is absolute, or leads from the build folder."""
    listed = capture(["ninja", "-C", build, "-t", "deps"], env=environment)
    found = re.findall(r"(?m)^(\S.*): #deps .*\n((?:    .*\n)*)", listed)
    return {name: [line[4:] for line in files.splitlines()] for name, files in found}


def twins(digests: Mapping[str, str]) -> set[str]:
    """Of files with their hashes, those that have another's text.

    Under `#pragma once`, GCC takes two such headers of the same time for one, and lists only the first.
    """
    counts = collections.Counter(digests.values())
    return {name for name, digest in digests.items() if counts[digest] > 1}


def has_linked_folder(paths: Iterable[Path]) -> bool:
    """Ninja shortens `link/../file` as text, and so notes another file than the compiler has read."""
    return any(path.is_symlink() and path.is_dir() for path in paths)


def leaves_out_system_headers(build: Path) -> bool:
    """A project's own headers may be such."""
    return any(b"-MMD" in path.read_bytes() for path in build.glob("build.ninja"))
