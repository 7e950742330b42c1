"""An app's build folder, kept from one build to the next, so that Ninja does only what an edit calls for.

A clean build must give the same release. So the folder is taken up again only if Ninja alone can account for the
change: the build runs nothing but compilers and linkers, and all that differs is the text of C or C++ files that the
configure step did not read. In every other case the build starts from nothing, and ccache has what is unchanged.
"""

from __future__ import annotations

import dataclasses
import os
import re
import shutil
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Dict, List

from ... import trees
from ...commands import capture
from ...files import read_json, value_sha256, write_json
from ...plain import from_plain, to_plain
from ...unity.grouping import HEADERS, SOURCES
from ..planned import UNKEYED
from . import installed, reads
from .folders import Folders

FORMAT = 1
_NOT_BUILT = (UNKEYED, "files")
_PLAIN_RULE = re.compile(r"_(COMPILER|LINKER|PCH)(_|$)|^(CMAKE_SYMLINK_\w+|SHSYM|VERIFY_GLOBS|RERUN_CMAKE|phony)$")
_COMMAND_BESIDE_A_LINK = re.compile(r"(?m)^ +(PRE_LINK|POST_BUILD) = (?!:$)")


@dataclass(frozen=True)
class State:
    setting: str  # a hash of all the build's inputs but the text of its C and C++ files
    code: Dict[str, str]  # the hash of each of those files
    read_to_configure: List[str]
    read_outside: reads.Reads


class KeptBuild:
    def __init__(self, folders: Folders) -> None:
        """For a project that has been put in place, and not yet built."""
        self._folders = folders
        self._shelf = folders.work.with_name(f"{folders.work.name}.kept")
        files = trees.listing(folders.source, lambda path: path.name == ".git")
        self._code = {name: _digest(path) for name, path in files.items() if _is_code(path)}
        self._setting = _setting(folders, {name: path for name, path in files.items() if name not in self._code})
        self._read_to_configure: list[str] = []
        self._can_be_kept = False
        self.is_configured = False

    def take_up(self) -> None:
        """Put the last build's folders in place of the new ones, if they serve. The shelf is empty afterwards."""
        state = self._state()
        if state and self._serves(state):
            edited = [name for name, digest in self._code.items() if state.code[name] != digest]
            print(f"The last build's folder is taken up again. Edited: {', '.join(edited) or 'nothing'}", flush=True)
            self._move_in(edited)
            self._read_to_configure, self.is_configured = state.read_to_configure, True
        shutil.rmtree(self._shelf, ignore_errors=True)

    def note_configured(self) -> None:
        """Call it before Ninja runs."""
        if not self.is_configured:
            self._read_to_configure = reads.within_project(self._folders)
        self.is_configured = True
        self._can_be_kept = not installed.has_anything(self._folders)

    def put_away(self) -> None:
        """Also after a failed build, since the next edit is likely to mend it."""
        folders = self._folders
        if not (self._can_be_kept and _only_compiles_and_links(folders)):
            return
        state = State(self._setting, self._code, self._read_to_configure, reads.collect(folders))
        self._shelf.mkdir()
        folders.tree.rename(self._shelf / "tree")
        reads.log(folders).rename(self._shelf / "reads")
        write_json(self._shelf / "state.json", to_plain(state))

    def _state(self) -> State | None:
        try:
            return from_plain(State, read_json(self._shelf / "state.json"))
        except (OSError, ValueError, TypeError, KeyError):
            return None

    def _serves(self, state: State) -> bool:
        if state.setting != self._setting or state.code.keys() != self._code.keys():
            return False
        edited = {name for name, digest in self._code.items() if state.code[name] != digest}
        is_as_given = all(_digest(self._on_shelf(name)) == state.code[name] for name in edited)
        holds = state.read_outside.hold(self._folders.directory.library.whereabouts)
        return is_as_given and holds and edited.isdisjoint(state.read_to_configure)

    def _on_shelf(self, name: str) -> Path:
        return self._shelf / "tree" / self._folders.source.relative_to(self._folders.tree) / name

    def _move_in(self, edited: list[str]) -> None:
        folders = self._folders
        (self._shelf / "state.json").unlink()
        # Later than all that was built, even if the clock has been set back.
        when = max(time.time_ns(), self._built_until() + 1)
        for name in edited:
            (folders.source / name).replace(self._on_shelf(name))
            os.utime(self._on_shelf(name), ns=(when, when))
        shutil.rmtree(folders.tree)
        (self._shelf / "tree").rename(folders.tree)
        (self._shelf / "reads").replace(reads.log(folders))

    def _built_until(self) -> int:
        build = self._shelf / "tree" / self._folders.build.relative_to(self._folders.tree)
        return (build / ".ninja_log").stat().st_mtime_ns


def _is_code(path: Path) -> bool:
    return path.suffix in SOURCES + HEADERS and path.is_file() and not path.is_symlink()


def _digest(path: Path) -> str:
    """With its mode, which an install rule may copy."""
    return trees.digest({"": path})


def _setting(folders: Folders, other_files: dict[str, Path]) -> str:
    directory = folders.directory
    library = directory.library
    place = dataclasses.replace(library.whereabouts, git_state="")  # which counts only if the build has asked git
    same = dataclasses.replace(library, entry="", bundle_digest="", version="", whereabouts=place)
    bundle = trees.listing(directory.bundle, lambda path: path.parent == directory.bundle and path.name in _NOT_BUILT)
    return value_sha256([FORMAT, to_plain(same), trees.digest(bundle), trees.digest(other_files), _tools(folders)])


def _tools(folders: Folders) -> list[object]:
    """A build folder belongs to the CMake or Meson that made it."""
    found = [shutil.which(name, path=folders.directory.environment["PATH"]) for name in ("cmake", "meson", "ninja")]
    return [[path, os.stat(path).st_ctime_ns] for path in found if path]


def _only_compiles_and_links(folders: Folders) -> bool:
    """Ninja is not told all that a project's own commands read and write."""
    log = folders.build / ".ninja_log"
    if not log.exists() or _COMMAND_BESIDE_A_LINK.search((folders.build / "build.ninja").read_text(errors="replace")):
        return False
    listed = capture(["ninja", "-C", folders.build, "-t", "targets", "all"], env=folders.directory.environment)
    rules = dict(line.rpartition(": ")[::2] for line in listed.splitlines())
    outputs = [line.split("\t")[3] for line in log.read_text(errors="replace").splitlines()[1:]]
    return all(_PLAIN_RULE.search(rules.get(output, "")) for output in outputs)
