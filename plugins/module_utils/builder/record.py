"""What the store entry of a user's build says beside its files. The controller reads it at every run."""

from __future__ import annotations

import glob
import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Callable, Collection, List

from ..files import read_json, write_json
from ..plain import from_plain, to_plain
from .supervisor import Access, AccessKind, is_about_the_board

NAME = "record.json"
_OPT = Path("/opt")  # every system has it, and CMake searches it. Only what a build wants from it counts
_MAKES = ("make", "gmake")
_GLOBBING = (*_MAKES, "cmake", "sh", "bash")
_MOST_BYTES = 1 << 20  # of a build file
_VARIABLE = re.compile(r"\$[({]\w+[)}]|\$+\w+")
_WORD = re.compile(r"(?:\$[({]\w+[)}]|[\w./*?+~$@-])+")
_GLOB_IN_AN_OUTER_FOLDER = re.compile(r"(?:\.\.|[)}~]|\$\w+)/((?!\.\./)[^/]*[*?].*)")
# What the builder's tools look for at home, by themselves. The build gets none of it.
_SETTINGS_OF_TOOLS = re.compile(
    r"~/\.(cache|ccache|cmake|gitconfig|autom4te\.cfg|bazelrc|bashrc|profile|curlrc|wgetrc|wget-hsts|netrc|terminfo"
    r"|pydistutils\.cfg|config/(ccache|git|curlrc|pip|fontconfig)|local/(lib/python[\d.]+|share/meson))(/.*)?"
    r"|~/\.(config|local|local/lib|local/share)"  # the folders on the way to those
    r"|~/\.(cargo|rustup|config/go)(/.*)?|~/go(/.*)?"
    r"|(.*/)?(__pycache__|[^/]+\.egg-info)(/.*)?"  # what Python has made of the user's files
)


@dataclass(frozen=True)
class Lookups:
    """Paths that may exist on the controller. Each is absolute, or starts with ~, or starts at the project."""

    missed: List[str] = field(default_factory=list)  # the build looked for these, and did not find them
    remade: List[str] = field(default_factory=list)  # those of `missed` that the build then made itself
    listed: List[str] = field(default_factory=list)  # glob patterns for what it listed outside the project
    named: List[str] = field(default_factory=list)  # its programs name these, and the build lacks them. * ends a prefix


@dataclass(frozen=True)
class Dependency:
    """What a release has from a language's own registry, or from its toolchain."""

    ecosystem: str  # as a package URL has it
    name: str
    version: str
    sha256: str = ""


@dataclass(frozen=True)
class ProjectRecord:
    lookups: Lookups = field(default_factory=Lookups)
    notes: List[str] = field(default_factory=list)  # what the user should know
    shipped_by_name: List[str] = field(default_factory=list)  # the files that are shipped since a program names them
    packages: List[str] = field(default_factory=list)  # those from which the release has something
    family: str = ""  # of the boards for which it is built, if it has asked for the model
    dependencies: List[Dependency] = field(default_factory=list)

    def write(self, folder: Path) -> None:
        write_json(folder / NAME, to_plain(self))


def read(folder: Path) -> ProjectRecord:
    """Read a store entry's record. The entry of one of our own libraries has none."""
    return from_plain(ProjectRecord, read_json(folder / NAME)) if (folder / NAME).exists() else ProjectRecord()


def lookups(accesses: Collection[Access], users_name: Callable[[Path], str]) -> Lookups:
    """`users_name` gives a path as the controller would find it, or nothing if it can only be the build's own."""
    # git looks all over a repository, for its status.
    own = [each for each in accesses if each.program != "git" and not is_about_the_board(each.path)]
    written = {each.path for each in own if each.use == AccessKind.WRITE}
    missed, remade = set(), set()
    for path in {each.path for each in own if not each.exists and each.use != AccessKind.WRITE} - {_OPT}:
        name = users_name(path)
        is_scratch = os.path.isabs(name) and not written.isdisjoint([path, *path.parents])
        is_a_new_folder = path in written and path.is_dir()
        if name and not (is_scratch or is_a_new_folder or _SETTINGS_OF_TOOLS.fullmatch(name)):
            missed.add(name)
            if path in written:
                remade.add(name)
    listings = [each for each in own if (each.use == AccessKind.LIST or each.path == _OPT) and each.path not in written]
    return Lookups(sorted(missed), sorted(remade), _patterns(listings, own, users_name))


def _patterns(listings: list[Access], accesses: list[Access], users_name: Callable[[Path], str]) -> list[str]:
    """Make lists the folder of every file that it needs, so its listing counts only for the patterns in its files."""
    outside = {(users_name(each.path), each.program) for each in listings}
    outside = {(folder, program) for folder, program in outside if folder.startswith(("..", "~", "/"))}
    written = _written_patterns(accesses) if outside else []
    found: set[str] = set()
    for folder, program in outside:
        if os.path.isabs(folder):
            ends = [pattern[len(folder) + 1 :] for pattern in written if pattern.startswith(f"{folder}/")]
        else:
            ends = (
                [end for pattern in written for end in _GLOB_IN_AN_OUTER_FOLDER.findall(pattern)]
                if program in _GLOBBING
                else []
            )
            if not ends and program not in _MAKES:
                ends = ["*"]
        found.update(f"{glob.escape(folder)}/{_VARIABLE.sub('*', end)}" for end in ends)
    return sorted(found)


def _written_patterns(accesses: list[Access]) -> list[str]:
    read = {each.path for each in accesses if each.use == AccessKind.READ and each.program in _GLOBBING}
    texts = (path.read_text(errors="replace") for path in read if path.is_file() and path.stat().st_size < _MOST_BYTES)
    return sorted({word for text in texts for word in _WORD.findall(text) if "*" in word or "?" in word})
