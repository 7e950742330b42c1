"""Finding each library that a shipped file needs, where the loader would have found it, and taking it along."""

from __future__ import annotations

import functools
import os
import re
import shutil
from dataclasses import dataclass, field
from pathlib import Path
from typing import Collection, Iterator, Mapping

from ... import trees
from ...commands import capture
from ...errors import CrossfleetError
from ...files import file_sha256
from ..sandbox import tools
from ..sandbox.folders import Folders
from ..sandbox.packages import merged
from . import elf
from .installed import ROOT

RUNTIME = re.compile(r"(ld-linux.*|lib(anl|atomic|c|dl|gcc_s|m|pthread|resolv|rt|stdc\+\+|util))\.so\.\d")
_ORIGIN = re.compile(r"\$\{?ORIGIN\}?")


@dataclass
class Binary:
    path: Path  # where it is shipped
    origin: Path  # where it was made or found
    facts: elf.Elf
    search: list[Path] = field(default_factory=list)  # the shipped folders in which its libraries lie


class Libraries:
    """The libraries that a release ships.

    One that is found nowhere is left to the board, which is refused if it lacks it.
    """

    def __init__(self, folders: Folders, top: Path, left_to_the_board: Collection[str]) -> None:
        self.binaries: dict[Path, Binary] = {}
        self._folders = folders
        self._top = top
        self.left_to_the_board = left_to_the_board
        self._target = folders.directory.library.target

    def add_all(self, originals: Mapping[Path, Path] | None = None) -> None:
        """Add each binary of the release that is not known yet, with all that it needs."""
        for path in trees.listing(self._top).values():
            if not path.is_symlink() and elf.is_for(self._target, path):
                self.add(path, (originals or {}).get(path, path))

    def add(self, path: Path, origin: Path) -> None:
        if path in self.binaries:
            return
        self.binaries[path] = Binary(path, origin, elf.read(path))
        self._take_needs(self.binaries[path])

    def add_needs_of(self, program: Path) -> None:
        """Add the libraries that one of our own programs needs. The program itself is shipped unchanged."""
        self._take_needs(Binary(program, program, elf.read(program)))

    def lacking(self, path: Path, origin: Path) -> list[str]:
        """The libraries that a file would need, if it were shipped there, and that are found nowhere."""
        binary = Binary(path, origin, elf.read(origin))
        folders = list(self._search_path(binary))
        return [name for name in self._wanted(binary) if not self._find(name, binary, folders)]

    def _wanted(self, binary: Binary) -> list[str]:
        names = (name for name in binary.facts.needed if not RUNTIME.fullmatch(name))
        return [name for name in names if Path(name).name not in self.left_to_the_board]

    def _take_needs(self, binary: Binary) -> None:
        folders = list(self._search_path(binary))
        for name in self._wanted(binary):
            if found := self._find(name, binary, folders):
                binary.search.append(self._ship(found, Path(name).name).parent)
        binary.search += [folder for folder in folders if self._is_shipped(folder)]  # for dlopen

    def add_by_name(self, name: str) -> None:
        """Add a library that is only opened at run time."""
        self._ship(next(folder / name for folder in self._default_folders if (folder / name).exists()), name)

    def linker_output(self, facts: elf.Elf) -> Path | None:
        """The file as it was linked, of which the installed one may have lost the search path or the symbols."""
        return self._by_build_id.get(facts.build_id) if facts.build_id else None

    def _is_shipped(self, path: Path) -> bool:
        return self._top in path.parents

    def _search_path(self, binary: Binary) -> Iterator[Path]:
        """The folders of a binary's run path that exist, by their paths on the builder."""
        written = [(binary.origin, binary.facts.search_path)]
        if binary.origin == binary.path and (linked := self.linker_output(binary.facts)):
            written.append((linked, elf.read(linked).search_path))
        for path, entries in written:
            for entry in filter(None, entries):
                folder = os.path.normpath(path.parent / str(path.parent).join(_ORIGIN.split(entry)))
                yield from filter(Path.is_dir, self._resolve(folder))

    def _resolve(self, path: str) -> list[Path]:
        """Where an absolute path of the build leads."""
        folders = self._folders
        release = folders.directory.prefix
        if f"{path}/".startswith(f"{folders.prefix}/"):
            return [Path(str(release) + path[len(folders.prefix) :])]
        packages = [folders.packages / merged(path[1:])] if folders.packages else []
        is_the_builders = path.startswith(("/usr/lib", "/lib", "/usr/local/lib"))
        return [Path(f"{release}/{ROOT}{path}"), *packages, *([] if is_the_builders else [Path(path)])]

    def _find(self, name: str, binary: Binary, folders: list[Path]) -> Path | None:
        places = [folder / Path(name).name for folder in (*folders, *self._default_folders)]
        if "/" in name:  # it has no soname, and so was noted by its path
            places[:0] = self._resolve(os.path.normpath(binary.origin.parent / name))
        found = next((path for path in places if elf.is_for(self._target, path)), None)
        return found or self._find_in_project(Path(name).name, binary) or self._in_toolchain(name)

    @functools.cached_property
    def _default_folders(self) -> list[Path]:
        folders = self._folders
        installed = [folders.directory.prefix / name for name in ("lib", f"lib/{self._target.triplet}", "lib64", "bin")]
        installed += [folders.directory.prefix / ROOT / name[1:] for name in folders.installed_library_folders]
        private = [folders.packages / name for name in tools.private_folders(folders)] if folders.packages else []
        return [*installed, *(each / "lib" for each in folders.prefixes), *tools.package_folders(folders), *private]

    @functools.cached_property
    def _in_the_project(self) -> list[Path]:
        folders = self._folders
        tops = (folders.directory.prefix, folders.tree, folders.unstripped)
        paths = (path for top in tops for path in trees.listing(top, lambda path: path.name == "CMakeFiles").values())
        return [path for path in paths if elf.is_for(self._target, path)]

    @functools.cached_property
    def _by_build_id(self) -> dict[str, Path]:
        made = [path for path in self._in_the_project if not self._is_shipped(path) and not path.is_symlink()]
        facts = {path: elf.read(path) for path in made}
        return {facts[path].build_id: path for path in sorted(made, key=lambda path: facts[path].has_debug_info)}

    def _find_in_project(self, name: str, binary: Binary) -> Path | None:
        """Look in the whole project, since the user may have run the program with LD_LIBRARY_PATH."""
        found = [path for path in self._in_the_project if path.name == name]
        found = [path for path in found if self._is_shipped(path)] or found
        if len({file_sha256(path) for path in found}) > 1:
            raise CrossfleetError(
                f"{binary.path.name} needs {name}, and does not say which of {', '.join(map(str, found))}. "
                "Put the others in the app's exclude, or link it with -Wl,-rpath"
            )
        return next(iter(found), None)

    def _in_toolchain(self, name: str) -> Path | None:
        """Find one of the compiler's own libraries, such as OpenMP's. What is in a sysroot is on the board already."""
        path = Path(capture([tools.real(self._folders, "g++"), f"-print-file-name={name}"]).strip())
        return path if path.is_absolute() and not self._target.sysroot and elf.is_for(self._target, path) else None

    def _ship(self, found: Path, name: str) -> Path:
        release = self._folders.directory.prefix
        if self._is_shipped(found) or release in found.parents:
            return found
        tree = self._folders.tree
        if self._top != release and tree in found.parents and (self._top / found.relative_to(tree)).exists():
            return self._top / found.relative_to(tree)  # the tests have the whole build folder
        copy = self._top / "lib" / name
        if copy.exists() and _identity(copy) != _identity(found):  # two programs need two libraries of one name
            copy = self._top / "lib" / _identity(found)[:8] / name
        if not copy.exists():
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.unlink(missing_ok=True)
            shutil.copy(found, copy)
            self.add(copy, found)
        return copy


def _identity(path: Path) -> str:
    return elf.read(path).build_id or file_sha256(path)
