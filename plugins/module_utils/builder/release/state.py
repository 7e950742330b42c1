"""The installed folders in which an app keeps its state. They lie in its data folder, and so outlive its releases.

The release has a link in the place of each, and keeps what was installed there as seeds. state.sh does the rest on the
board, and paths.c serves the programs that know a folder by an absolute path.
"""

from __future__ import annotations

import json
import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import List, Sequence

from ... import trees
from ..planned import HIDDEN
from ..sandbox.folders import Folders
from . import elf
from .installed import ROOT, InstalledFolder

SEEDS, DATA_LINK = f"{HIDDEN}/seeds", f"{HIDDEN}/here/data"
_FOR_STATE = re.compile(rf"com|(?!({ROOT}/)?var/www)(.*/)?var(/.*)?")
_READ_ONLY = re.compile(rf"({ROOT}/(usr/(local/)?)?)?(s?bin|doc|etc|games|include|info|lib\w*|man|share)(/.*)?")


@dataclass(frozen=True)
class StateFolder:
    place: str  # in the release
    paths: List[str]  # by which its programs know it
    is_a_file: bool = False

    @property
    def in_data(self) -> str:
        return self.place[len(ROOT) + 1 :] if self.place.startswith(f"{ROOT}/") else self.place


def choose(folders: Folders, installed: Sequence[InstalledFolder]) -> list[StateFolder]:
    """What lies under any var, what all may write in, and what is empty outside the folders of fixed files."""
    top, target = folders.directory.prefix, folders.directory.library.target
    chosen: list[StateFolder] = []
    for each in installed:
        is_for_state = _FOR_STATE.fullmatch(each.place) or each.is_for_all
        is_within_another = any(each.place.startswith(f"{other.place}/") for other in chosen)
        if is_within_another or not (is_for_state or (each.is_empty and not _READ_ONLY.fullmatch(each.place))):
            continue
        held = trees.listing(top / each.place).values() if (top / each.place).is_dir() else [top / each.place]
        if not any(elf.is_for(target, path) for path in held):  # a program works only from its release
            chosen.append(StateFolder(each.place, each.paths, (top / each.place).is_file()))
    return chosen


def with_unmade_var(folders: Folders, chosen: list[StateFolder]) -> list[StateFolder]:
    """A program may make its folder in the prefix's var by itself, as it starts."""
    top, var = folders.directory.prefix, f"{folders.prefix}/var"
    if os.path.lexists(top / "var"):
        return chosen
    files = (path for path in trees.listing(top).values() if path.is_file() and not path.is_symlink())
    if not any(re.search(re.escape(var.encode()) + rb"\b", path.read_bytes()) for path in files):
        return chosen
    (top / "var").mkdir()
    return [*chosen, StateFolder("var", [var])]


def move_out(folders: Folders, chosen: Sequence[StateFolder]) -> None:
    """Make seeds of what the folders hold, and put links in their places."""
    top = folders.directory.prefix
    for each in chosen:
        installed, seed = top / each.place, top / SEEDS / each.in_data
        seed.parent.mkdir(parents=True, exist_ok=True)
        if installed.is_dir():
            shutil.copytree(installed, seed, symlinks=True, dirs_exist_ok=True)
        else:
            shutil.copy(installed, seed)
        aliases = [Path(f"{top}/{ROOT}{path}") for path in each.paths if not path.startswith(folders.prefix)]
        for link in {installed, *aliases}:
            _replace_by_link(link, top / DATA_LINK / each.in_data)
    if chosen:
        lines = [line for each in chosen for path in each.paths for line in (path, each.in_data)]
        (top / HIDDEN / "state").write_bytes(os.fsencode("".join(f"{line}\n" for line in lines)))


def _replace_by_link(path: Path, target: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    path.unlink(missing_ok=True)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.symlink_to(os.path.relpath(target, path.parent))


def for_the_compiler(chosen: Sequence[StateFolder]) -> str:
    """The macro by which paths.c knows them."""
    rows = ([path, each.in_data, int(each.is_a_file)] for each in chosen for path in each.paths)
    return "-DSTATE_FOLDERS=" + "".join(f"{{{json.dumps(row, ensure_ascii=False)[1:-1]}}}," for row in rows)


def notes_on_static_programs(
    folders: Folders, chosen: Sequence[StateFolder], static_programs: Sequence[Path]
) -> list[str]:
    """A static program is not redirected. Return a note for each that names a state folder outside the prefix."""
    paths = [path for each in chosen for path in each.paths if not path.startswith(folders.prefix)]
    return [
        f"{program.name} is static, and so looks for {path} on the board itself, and not in the data folder. "
        "Make that folder on the board, or link the program dynamically."
        for program in static_programs
        for path in paths
        if os.fsencode(path) in program.read_bytes()
    ]


def notes(folders: Folders, chosen: Sequence[StateFolder]) -> list[str]:
    named = [f"{each.paths[-1].replace(folders.prefix, 'PREFIX')} in data/{each.in_data}" for each in chosen]
    return [f"Its state outlives its releases: it has {', and '.join(named)}."] if named else []
