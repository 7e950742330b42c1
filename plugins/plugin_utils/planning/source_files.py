"""Listing the files that a build takes from a folder of the controller."""

from __future__ import annotations

import os
from collections.abc import Collection
from pathlib import Path

from ...module_utils import trees
from ...module_utils.errors import CrossfleetError
from . import git


class SourceFiles:
    def __init__(self, skip: Collection[Path], checkout: Path | None = None, *, keeps_dangling_links: bool) -> None:
        """`checkout` is a folder that was cloned. Its authors could name any file of the controller in a link."""
        self.entries: dict[str, Path] = {}  # by their names in the bundle
        self.ignored: dict[str, Path] = {}  # by git, and so left out
        self.repositories: dict[str, Path] = {}  # the tops of those within what was added
        self.real_names: dict[str, str] = {}  # of the files that stand in place of links to them
        self._skip = set(skip)
        self._checkout = checkout
        self._keeps_dangling_links = keeps_dangling_links

    def add_source(self, name: str, path: Path, *, obeys_git: bool = False) -> None:
        """Without what tools leave in a checkout."""
        self._add(name, path, (), is_source=True, obeys_git=obeys_git)

    def add_as_it_is(self, name: str, path: Path) -> None:
        self._add(name, path, (), is_source=False, obeys_git=False)

    def _add(self, name: str, path: Path, links_in: tuple[Path, ...], *, is_source: bool, obeys_git: bool) -> None:
        """What a path leads to, and all below it. So too for each link in it that would lead nowhere on the builder."""
        real = Path(os.path.realpath(path))
        if self._checkout and path.is_relative_to(self._checkout) and not real.is_relative_to(self._checkout):
            raise CrossfleetError(f"The link {path} leaves its checkout. Put it in the app's exclude.")
        if any(folder.is_relative_to(real) for folder in links_in):
            raise CrossfleetError(
                f"The link {path} leads to a folder that holds it. Remove it or, for an app, exclude it."
            )
        if links_in and real.is_file():
            self.real_names[name] = real.name
        if real.is_file() or real.is_dir():
            self.entries[name] = real
        elif self._keeps_dangling_links and path.is_symlink():  # it may lead somewhere on a board, or to a device
            self.entries[name] = path
        if not real.is_dir():
            return
        ignored = git.ignored(real) if obeys_git else set()

        def is_left_out(each: Path) -> bool:
            if each.name == ".git" and is_source:
                self.repositories[os.path.normpath(name / each.parent.relative_to(real))] = each.parent
            if each in self._skip or _is_version_control(each) or (is_source and _is_made_by_a_tool(each)):
                return True
            if each in ignored:
                self.ignored[f"{name}/{each.relative_to(real)}"] = each
                return True
            if obeys_git and not each.is_symlink() and os.path.exists(each / ".git"):
                ignored.update(git.ignored(each))
            return False

        for below, each in trees.listing(real, is_left_out).items():
            if each.is_symlink() and _leaves(real, below) and not _is_an_interpreter(each):
                self._add(f"{name}/{below}", each, (each.parent, *links_in), is_source=is_source, obeys_git=obeys_git)
            else:
                self.entries[f"{name}/{below}"] = each


def _leaves(root: Path, link: str) -> bool:
    written = Path(os.path.normpath(Path(link).parent / os.readlink(root / link)))
    real = Path(os.path.realpath(root / link))
    return written.is_absolute() or written.parts[:1] == ("..",) or not real.is_relative_to(root)


def _is_an_interpreter(link: Path) -> bool:
    """A virtual environment's link to Python must lead to the board's own."""
    return link.name.startswith("python") and (link.parents[1] / "pyvenv.cfg").exists()


def _is_version_control(path: Path) -> bool:
    return path.name in (".git", ".hg", ".svn")


def _is_made_by_a_tool(path: Path) -> bool:
    """The build folders of CMake, Meson and Bazel, and Python's virtual environments."""
    marks = ("CMakeCache.txt", "meson-private", "pyvenv.cfg")
    is_marked = path.is_dir() and any(os.path.exists(path / name) for name in marks)
    return is_marked or (path.name.startswith("bazel-") and path.is_symlink())
