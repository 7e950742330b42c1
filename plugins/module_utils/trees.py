"""Folders as values: their listing, hash and size, and their links."""

from __future__ import annotations

import os
import stat
from pathlib import Path, PurePosixPath
from typing import Callable, Iterator, Mapping

from .errors import CrossfleetError
from .files import file_sha256, value_sha256


def listing(root: Path, skip: Callable[[Path], bool] = lambda _: False) -> dict[str, Path]:
    """All below `root` by relative name, in a fixed order, each folder first. Links are not followed."""

    def walk(folder: Path, prefix: str) -> Iterator[tuple[str, Path]]:
        for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
            path = folder / entry.name
            if not skip(path):
                yield prefix + entry.name, path
                if entry.is_dir(follow_symlinks=False):
                    yield from walk(path, f"{prefix}{entry.name}/")

    return dict(walk(root, ""))


def digest(entries: Mapping[str, Path]) -> str:
    """Hash names, contents, link targets and executable bits, and so not times or owners."""

    def describe(path: Path) -> list[object]:
        mode = path.lstat().st_mode
        if stat.S_ISLNK(mode):
            return ["link", os.readlink(path)]
        return ["file", file_sha256(path), bool(mode & stat.S_IXUSR)] if stat.S_ISREG(mode) else ["dir"]

    return value_sha256({name: describe(path) for name, path in entries.items()})


def size(entries: Mapping[str, Path]) -> int:
    return sum(path.lstat().st_size for path in entries.values())


def repair_links(root: Path) -> None:
    """In a copy of a board's root, make each link lead where it would there, and never to a file of the builder."""
    for name, path in listing(root).items():
        if path.is_symlink():
            folder = PurePosixPath("/", name).parent
            # Above the board's root is the root itself.
            target = "/" + os.path.normpath(folder / os.readlink(path)).lstrip("/")
            path.unlink()
            path.symlink_to(os.path.relpath(target, folder))
    for name, path in listing(root).items():
        if path.is_symlink() and os.path.commonpath([root.resolve(), os.path.realpath(path)]) != str(root.resolve()):
            raise CrossfleetError(f"the link {name} leads out of the sysroot. Remove it")
