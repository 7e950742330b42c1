"""Where a user's project is built, so that the paths it takes for granted lead where they do at home.

    WORK/TREE___/_/_/_/_source          the project
    WORK/TREE___/_/_/_/NAME             a link to each folder beside the real project, and so on for each `_`
    WORK/TREE___/_/_/_/_beside/build    the build folder, beside links to the project's files

TREE___ is padded to a fixed length, so that its path can be replaced in a built file.
"""

from __future__ import annotations

import contextlib
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Collection, Iterator

from ... import archives, trees
from ...files import read_json
from ..directory import BuildDirectory
from ..planned import UNKEYED, Whereabouts

TREE_LENGTH = 160
_LEVELS = ("_", "_", "_", "_source")
_COMPILED = (b"\x7fELF", archives.DEB_MAGIC)  # the second starts a static library too
_FIRST_TIME = archives.EPOCH + 1000
_LAST_TIME = archives.EPOCH + 10**8


@dataclass(frozen=True)
class Folders:
    directory: BuildDirectory
    prefix: str  # the placeholder

    @property
    def work(self) -> Path:
        return self.directory.folder

    @property
    def tree(self) -> Path:
        return Path(f"{self.work}/tree".ljust(TREE_LENGTH, "_"))

    @property
    def source(self) -> Path:
        return self.tree.joinpath(*_LEVELS)

    @property
    def build(self) -> Path:
        return self.source.with_name("_beside") / "build"

    @property
    def stage(self) -> Path:
        """Stands for / when the project installs."""
        return self.work / "stage"

    @property
    def unstripped(self) -> Path:
        return self.work / "unstripped"

    @property
    def repository(self) -> Path | None:
        return next(filter(Path.is_dir, (self.source / ".git", self.source.parent / ".git")), None)

    @property
    def packages(self) -> Path | None:
        """The root of the app's Debian packages."""
        name = self.directory.library.options.get("packages")
        return self.directory.deps / name if name else None

    @property
    def prefixes(self) -> list[Path]:
        """Those of the app's stack and libraries."""
        library = self.directory.library
        return [self.directory.deps / name for name in (*library.searched, library.options.get("sdk")) if name]

    def made(self) -> Iterator[Path]:
        """The files that the build has written."""
        for path in trees.listing(self.tree, lambda path: path.name in ("CMakeFiles", "meson-private")).values():
            if not path.is_symlink() and path.is_file() and path.stat().st_mtime > _LAST_TIME:
                yield path

    def as_at_home(self, text: str) -> str:
        """For a message, with the project's files under their own names."""
        return text.replace(f"{self.source}/", "").replace(str(self.build), "BUILD").replace(str(self.source), ".")


def arrange(folders: Folders, private_files: Collection[str]) -> None:
    directory = folders.directory
    _set_modes(directory, set(private_files))
    for folder in (folders.build, folders.stage, folders.unstripped, folders.work / "tmp", folders.work / "bin"):
        folder.mkdir(parents=True)
    directory.source.rename(folders.source)
    directory.source.symlink_to(folders.source)
    directory.build.rmdir()
    directory.build.symlink_to(folders.build)

    _set_times(folders.source, read_json(directory.bundle / UNKEYED / "generations.json"))
    _link_entries(folders.source, folders.build.parent)
    whereabouts = directory.library.whereabouts
    if is_here(whereabouts):
        _link_surroundings(Path(whereabouts.folder), folders.source)
    if (repository := directory.bundle / UNKEYED / "git").exists():
        repository.rename((folders.source if whereabouts.is_repository_top else folders.source.parent) / ".git")


def is_here(whereabouts: Whereabouts) -> bool:
    """Another machine may have a folder of that name, with older files."""
    return bool(whereabouts.folder) and identity(Path(whereabouts.folder)) == whereabouts.identity


def identity(folder: Path) -> str:
    try:
        status = folder.stat()
    except OSError:
        return ""
    return f"{os.uname().nodename} {status.st_dev} {status.st_ino}"


def _set_modes(directory: BuildDirectory, private_files: Collection[str]) -> None:
    """As the user has them, whatever the builder's umask."""
    for top, folder in (("source/", directory.source), ("", directory.bundle)):
        for name, path in trees.listing(folder).items():
            if not path.is_symlink():
                mode = 0o755 if path.stat().st_mode & 0o100 else 0o644
                path.chmod(mode & 0o700 if top + name in private_files else mode)


def _set_times(source: Path, generations: dict[str, int]) -> None:
    """Make redoes what is older than its inputs: what the user has not redone since an edit, and all compiled code."""
    for name, path in trees.listing(source).items():
        if path.is_file() and not path.is_symlink():
            with path.open("rb") as stream:
                is_compiled = stream.read(8).startswith(_COMPILED)
            when = archives.EPOCH if is_compiled else _FIRST_TIME + 10 * generations.get(name, 0)
            os.utime(path, (when, when))


def _link_surroundings(real: Path, mirrored: Path) -> None:
    for _ in _LEVELS:
        if real == real.parent:
            return
        with contextlib.suppress(FileExistsError):
            (mirrored.parent / real.name).symlink_to(mirrored.name)
        real, mirrored = real.parent, mirrored.parent
        _link_entries(real, mirrored)


def _link_entries(folder: Path, into: Path) -> None:
    with contextlib.suppress(PermissionError):
        for path in folder.iterdir():
            if path.name != ".git" and not os.path.lexists(into / path.name):
                (into / path.name).symlink_to(path)
