"""What Ninja has noted of the files that each compile has read, and when that is not all of them."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Mapping

from .. import trees
from ..commands import capture


def files_by_object(build: Path, environment: Mapping[str, str]) -> dict[str, list[str]]:
    """For each object, its source and headers. Each name is absolute, or leads from the build folder."""
    listed = capture(["ninja", "-C", build, "-t", "deps"], env=environment)
    found = re.findall(r"(?m)^(\S.*): #deps .*\n((?:    .*\n)*)", listed)
    return {name: [line[4:] for line in files.splitlines()] for name, files in found}


def may_miss_any_header(source: Path, build: Path) -> bool:
    """Whether the notes of this build cannot be trusted at all."""
    return _leaves_out_system_headers(build) or _has_a_linked_folder(source) or _has_a_linked_folder(build)


def _has_a_linked_folder(folder: Path) -> bool:
    """Ninja shortens `link/../file` as text, and so notes another file than the compiler has read."""
    paths = trees.listing(folder, lambda path: path.name == ".git").values() if folder.exists() else []
    return any(path.is_symlink() and path.is_dir() for path in paths)


def _leaves_out_system_headers(build: Path) -> bool:
    """A project's own headers may be such."""
    return any(b"-MMD" in path.read_bytes() for path in build.glob("build.ninja"))
