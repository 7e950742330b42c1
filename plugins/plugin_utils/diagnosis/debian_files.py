"""Which of Debian's packages has a file. scripts/index_debian_files.py makes the table from Debian's own index."""

from __future__ import annotations

import functools
import lzma
from pathlib import Path

SUITE, RELEASE = "bookworm", "Debian 12"
TABLE = Path(__file__).with_name("debian_files.txt.xz")


def packages_with(kind: str, name: str) -> list[str]:
    """`kind` is header, library, program, or package: what CMake, Meson or pkg-config looks for by name."""
    return next((_table()[key] for key in _candidates(kind, name) if key in _table()), [])


def keys_of(path: str) -> list[str]:
    """Each folder that holds a header, the outermost first, and then the header itself."""
    return [path[: end + 1] for end, letter in enumerate(path) if letter == "/"] + [path]


def _candidates(kind: str, name: str) -> list[tuple[str, str]]:
    if kind == "header":
        return [(kind, key) for key in keys_of(name.removeprefix("/usr/include/"))]
    if kind == "library" and name.startswith("-l"):
        return [(kind, f"lib{name[2:]}.{ending}") for ending in ("so", "a")]
    if kind == "package":
        lower = name.lower()
        guesses = [("pkg-config", lower), ("pkg-config", f"lib{lower}"), ("library", f"lib{lower}.so")]
        return [("pkg-config", name), ("cmake", lower), *guesses]
    return [(kind, name.rpartition("/")[2])]


@functools.cache
def _table() -> dict[tuple[str, str], list[str]]:
    rows = (line.split() for line in lzma.decompress(TABLE.read_bytes()).decode().splitlines())
    return {(kind, name): packages for kind, name, *packages in rows}
