"""Where a user's project is built, so that its relative paths lead where they do at home.

    WORK/TREE___/_/…/_/_source                    the lowest folder that holds all the inputs, and their repositories
    WORK/TREE___/_/…/_/_source/PROJECT            the project, which may be that folder itself
    WORK/TREE___/_/…/_/_source/PROJECT/../_beside    links to the project's files, and `build`, the build folder
    WORK/TREE___/_home                            the build's $HOME

TREE___ is padded to a fixed length, so that its path can be replaced in a built file. The folders named _ are empty,
so that a path which climbs out of the inputs finds nothing.
"""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Iterator

from ... import archives, trees
from ...app_format import BUILD_FOLDER
from ...commands import capture
from ..directory import BuildDirectory
from ..planned import REPOSITORIES, UNKEYED, ProjectInputs

TREE_LENGTH = 160
_LEVELS = 7 * ("_",)
COMPILED = (b"\x7fELF", archives.DEB_MAGIC)  # a static library starts as a Debian package does
# Install rules take it for granted that a prefix has these.
_MANUALS = [f"{top}man/man{section}" for top in ("", "share/") for section in "15678"]
USUAL_FOLDERS = ("bin", "sbin", "games", "lib", "include", "etc", *_MANUALS)
LOCAL_PREFIX = "/usr/local"
_FIRST_TIME = archives.EPOCH + 1000
_LAST_TIME = archives.EPOCH + 10**8


@dataclass(frozen=True)
class Folders:
    directory: BuildDirectory
    prefix: str  # which the project is told to install to
    inputs: ProjectInputs = field(default_factory=ProjectInputs)

    @property
    def work(self) -> Path:
        return self.directory.folder

    @property
    def tree(self) -> Path:
        return Path(f"{self.work}/tree".ljust(TREE_LENGTH, "_"))

    @property
    def top(self) -> Path:
        return self.tree.joinpath(*_LEVELS, "_source")

    @property
    def source(self) -> Path:
        return self.top / self.inputs.project

    @property
    def build(self) -> Path:
        return Path(os.path.normpath(self.source / BUILD_FOLDER))

    @property
    def home(self) -> Path:
        return self.tree / "_home"

    @property
    def stage(self) -> Path:
        """Stands for / when the project installs."""
        return self.work / "stage"

    @property
    def install_prefixes(self) -> list[str]:
        """Where the imitated board finds what the project has installed, as a board does in /usr/local."""
        return [self.prefix, LOCAL_PREFIX] if self.prefix.startswith("/usr/") else [LOCAL_PREFIX]

    @property
    def installed_library_folders(self) -> list[str]:
        triplet = self.directory.library.target.triplet
        return [f"{prefix}/{name}" for prefix in self.install_prefixes for name in ("lib", f"lib/{triplet}")]

    @property
    def calls(self) -> Path:
        """What the compilers have done for a Makefile's tests, which replay.sh repeats on a board."""
        return self.tree / "_calls"

    @property
    def unstripped(self) -> Path:
        return self.work / "unstripped"

    @property
    def named_inputs(self) -> list[Path]:
        return [self.top / name for name in self.inputs.named]

    @property
    def other_inputs(self) -> list[Path]:
        """The app's inputs, without its project."""
        return [*self.named_inputs, *(self.top / name for name in self.inputs.linked)]

    @property
    def staged_prefix(self) -> Path:
        return self.stage / self.prefix.lstrip("/")

    @property
    def packages(self) -> Path | None:
        """The root of the app's Debian packages."""
        return self.directory.needed("packages")

    @property
    def prefixes(self) -> list[Path]:
        """The prefixes of the app's stack and libraries."""
        library = self.directory.library
        return [self.directory.deps / name for name in (*library.searched, library.options.get("sdk")) if name]

    def made(self) -> Iterator[Path]:
        """The files that the build has written."""
        skipped = ("CMakeFiles", "meson-private", ".git", self.calls.name)
        for path in trees.listing(self.tree, lambda path: path.name in skipped).values():
            if not path.is_symlink() and path.is_file() and path.stat().st_mtime > _LAST_TIME:
                yield path

    def users_name(self, path: Path) -> str:
        """A path of the build as the controller would find it. Empty if it can only be the build's own."""
        if _is_within(path, self.build):
            return ""
        if _is_within(path, self.build.parent):
            return str(path.relative_to(self.build.parent))
        if _is_within(path, self.home):
            return str("~" / path.relative_to(self.home))
        # CMake's searches look for the system's folders in the tree itself.
        if _is_within(path, self.tree / _LEVELS[0]):
            return os.path.relpath(path, self.source)
        if _is_within(path, self.directory.cache):  # as a library's `run` step may reach from its source
            return "" if self.tree.exists() else os.path.relpath(path, self.directory.source)
        return str(path)

    def with_users_paths(self, text: str) -> str:
        """Rewrite a message so that the project's files have the names that the user knows."""
        text = text.replace(f"{self.source}/", "").replace(str(self.build), "BUILD")
        for folder in (self.source, *list(self.source.parents)[: len(Path(self.inputs.project).parts)]):
            text = text.replace(str(folder), os.path.relpath(folder, self.source))
        return text


def _is_within(path: Path, folder: Path) -> bool:
    return f"{path}/".startswith(f"{folder}/")


def arrange(folders: Folders) -> None:
    directory = folders.directory
    if folders.tree.exists():  # by an earlier step
        return
    _set_modes(directory, set(folders.inputs.owner_only))
    folders.top.parent.mkdir(parents=True)
    directory.source.rename(folders.top)
    directory.source.symlink_to(folders.source)
    _set_times(folders.top, folders.inputs.generations)
    for folder in (folders.build.parent, folders.stage, folders.unstripped, folders.home):
        folder.mkdir(parents=True)
    directory.build.rename(folders.build)
    directory.build.symlink_to(folders.build)

    for number, name in enumerate(folders.inputs.repositories):
        add_repository(directory.bundle / UNKEYED / REPOSITORIES / str(number), folders.top / name)
    for path in folders.source.iterdir():
        if not os.path.lexists(folders.build.parent / path.name):
            (folders.build.parent / path.name).symlink_to(path)
    for name, place in folders.inputs.at_home.items():
        if not os.path.lexists(folders.home / name):
            (folders.home / name).parent.mkdir(parents=True, exist_ok=True)
            (folders.home / name).symlink_to(folders.top / place)
    (folders.home / "bin").mkdir(exist_ok=True)  # where a Makefile may install


def add_repository(replica: Path, top: Path) -> None:
    """Put a repository's replica in place.

    It names its work tree, so that git gives the same answers from the build folder.
    """
    top.mkdir(parents=True, exist_ok=True)
    replica.rename(top / ".git")
    capture(["git", "config", "--file", top / ".git/config", "core.worktree", top])


def _set_modes(directory: BuildDirectory, owner_only: set[str]) -> None:
    """Give the files the modes that the user's have, whatever the builder's umask."""
    for top, folder in (("source/", directory.source), ("", directory.bundle)):
        for name, path in trees.listing(folder).items():
            if not path.is_symlink():
                mode = 0o755 if path.stat().st_mode & 0o100 else 0o644
                path.chmod(mode & 0o700 if top + name in owner_only else mode)


def _set_times(top: Path, generations: dict[str, int]) -> None:
    """Make redoes what is older than its inputs: what the user has not redone since an edit, and all compiled code."""
    for name, path in trees.listing(top).items():
        if path.is_file() and not path.is_symlink():
            with path.open("rb") as stream:
                is_compiled = stream.read(8).startswith(COMPILED)
            when = archives.EPOCH if is_compiled else _FIRST_TIME + 10 * generations.get(name, 0)
            os.utime(path, (when, when))
