"""What the store entry of a user's build says beside its files. The controller reads it at every run."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Callable, Collection, List

from ..files import read_json, write_json
from ..plain import from_plain, to_plain
from .supervisor import Access, Use

NAME = "record.json"


@dataclass(frozen=True)
class Lookups:
    """Paths that may exist on the controller. Each is absolute, or starts with ~, or starts at the project."""

    missed: List[str] = field(default_factory=list)  # the build looked for these, and did not find them
    remade: List[str] = field(default_factory=list)  # those of them that it then made itself
    listed: List[str] = field(default_factory=list)  # the folders outside the project whose entries it listed
    named: List[str] = field(default_factory=list)  # its programs name these, and the build lacks them. * ends a prefix


@dataclass(frozen=True)
class ProjectRecord:
    lookups: Lookups = field(default_factory=Lookups)
    notes: List[str] = field(default_factory=list)  # what the user should know
    shipped_by_name: List[str] = field(default_factory=list)  # the files that are shipped since a program names them

    def write(self, folder: Path) -> None:
        write_json(folder / NAME, to_plain(self))


def read(folder: Path) -> ProjectRecord:
    """The entry of one of our own libraries has none."""
    return from_plain(ProjectRecord, read_json(folder / NAME)) if (folder / NAME).exists() else ProjectRecord()


def lookups(accesses: Collection[Access], users_name: Callable[[Path], str]) -> Lookups:
    """`users_name` gives a path as the controller would find it, or nothing if it can only be the build's own."""
    own = [each for each in accesses if each.program != "git"]  # which looks all over a repository, for its status
    written = {each.path for each in own if each.use == Use.WRITE}
    missed, remade = set(), set()
    for path in {each.path for each in own if not each.exists and each.use != Use.WRITE}:
        name = users_name(path)
        is_scratch = os.path.isabs(name) and not written.isdisjoint([path, *path.parents])
        is_a_new_folder = path in written and path.is_dir()
        if name and not is_scratch and not is_a_new_folder:
            missed.add(name)
            if path in written:
                remade.add(name)
    listed = {users_name(each.path) for each in own if each.use == Use.LIST and each.path not in written}
    return Lookups(sorted(missed), sorted(remade), sorted(name for name in listed if name.startswith(("..", "~"))))
