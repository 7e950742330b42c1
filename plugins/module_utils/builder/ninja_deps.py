"""What Ninja has noted of the files that each compile has read, and when that is not all of them."""

from __future__ import annotations

import collections
import os
import re
from pathlib import Path
from typing import Mapping, Sequence

from .. import trees
from ..commands import capture
from ..unity.grouping import HEADERS, SOURCES

_NAME_THAT_CLIMBS = re.compile(rb"#[ \t]*(include|define).*\.\./")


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


def may_miss_any_header(source: Path, build: Path) -> bool:
    """Whether the notes of this build cannot be trusted at all."""
    return _leaves_out_system_headers(build) or _may_climb_out_of_a_link([source, build])


def _may_climb_out_of_a_link(folders: Sequence[Path]) -> bool:
    """Ninja shortens `link/../file` as text, and so notes another file than the compiler has read."""
    listings = [trees.listing(folder, lambda path: path.name == ".git") for folder in folders if folder.exists()]
    paths = [path for listing in listings for path in listing.values()]
    links = [path for path in paths if path.is_symlink() and path.is_dir()]
    if not links:
        return False
    commands = b"".join(path.read_bytes() for path in paths if path.name == "build.ninja")
    if any(os.fsencode(f"{link.name}/..") in commands for link in links):
        return True
    code = (path for path in paths if path.suffix in (*SOURCES, *HEADERS, ".S") and path.is_file())
    return any(_NAME_THAT_CLIMBS.search(path.read_bytes()) for path in code)


def _leaves_out_system_headers(build: Path) -> bool:
    """A project's own headers may be such."""
    return any(b"-MMD" in path.read_bytes() for path in build.glob("build.ninja"))
