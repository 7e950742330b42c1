"""The files of the project and of its build folder that a program opens at run time, though nothing installs them.

They are shipped in the release's `project`, laid out as in the build.
"""

from __future__ import annotations

import glob
import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Collection, Iterable, Sequence

from ... import trees
from ...commands import capture
from ...errors import CrossfleetError
from ..sandbox.folders import Folders
from ..sandbox.withheld import SOURCE_CODE, Withheld, is_for_building, is_of_a_tool, is_source_code
from . import elf
from .installed import ROOT
from .libraries import Libraries
from .programs import Program, is_script

FOLDER = "project"
_SCRIPT_ENDINGS = (".py", ".sh", ".bash", ".pl", ".pm", ".rb", ".lua", ".js", ".ts", ".tcl", ".php")
_RELATIVE_PATH = re.compile(r"(?:%s)?/?((?:[\w.+-]+/)*[\w+-][\w.+-]*|(?:[\w.+-]+/)*\.\w[\w.+-]*)(?:/|/%.*)?")
_PATH_IN_A_SCRIPT = re.compile(r"(?<![\w$])(?:\./|(?<=[\w)}\"])/)?(\.?\w[\w+-]*[./][\w./+-]*\w|\.\w[\w.-]*)")
_PATH_IN_PYTHON = re.compile(r"""["'](?:\./)?((?:\w[\w.+-]{0,200}/){0,20}[\w+-]{0,200}\.\w[\w.]{0,20})["']""")


@dataclass(frozen=True)
class Strings:
    """What a program's text says of files."""

    texts: Sequence[str]
    names: frozenset[str]  # each part of what may be a path
    paths: frozenset[str]  # those that look like relative paths, or like what is added to a folder's

    @classmethod
    def of(cls, program: Path) -> Strings:
        if is_script(program):
            lines = [line for line in program.read_text(errors="replace").splitlines() if not line.startswith("#")]
            texts = _PATH_IN_A_SCRIPT.findall(re.sub(r"\$\w+/", " ", "\n".join(lines)))
        else:  # not from its debug symbols, which name the folders of its source
            texts = re.findall(r"(?m)^ +\[ *\w+\]  (.*)$", capture(["readelf", "--string-dump=.rodata", program]))
        likely = (text for text in texts if "/" in text or "." in text)
        paths = (found[1] for found in map(_RELATIVE_PATH.fullmatch, likely) if found)
        return cls(texts, frozenset(name for text in texts for name in text.split("/")), frozenset(paths))


class ProjectFiles:
    def __init__(self, folders: Folders, libraries: Libraries, programs: Collection[Program]) -> None:
        self.withheld = Withheld(folders)
        self.shipped: set[str] = set()  # by the user's names for them
        self.lacking: set[str] = set()  # what the programs name and the build lacks. The user may have it
        self._folders = folders
        self._libraries = libraries
        self._programs = programs
        self._launched = {program.built_at: program.path for program in programs}

    def take_neighbours(self) -> None:
        """Ship the files beside a program that was not installed, if the program holds their names."""
        for program in self._programs:
            if program.built_at:
                self._take_beside(program.path, program.built_at.parent)

    def _take_beside(self, program: Path, folder: Path) -> None:
        strings = Strings.of(program)
        self._note_lacking(folder, (path for path in strings.paths if not path.startswith("..")))
        for name in sorted(strings.names - {"", ".", ".."}):
            path, link = folder / name, program.parent / name
            if not os.path.lexists(path) or os.path.lexists(link) or self._is_code(path):
                continue
            if path.is_dir() and (reason := self._why_private(path)):  # such as .cache, in a path from home
                self.withheld.withhold(path, reason)
                continue
            self._take(path, strings)
            if self._copy_of(path).exists():
                link.symlink_to(os.path.relpath(self._copy_of(path), link.parent))

    def check_ready_made(self) -> None:
        """Check for files that ready-made programs name in their own folder, and that are not shipped with it."""
        for program in {program.path.resolve() for program in self._programs}:
            paths = [path for path in Strings.of(program).paths if not path.startswith("..")]
            for folder in (self._folders.source, self._folders.source / "bin"):
                self._check_named(folder, paths)

    def check_python(self, shipped: Path) -> None:
        """Check for files that the shipped copy of a Python project names, and that are not shipped with it."""
        for script in (path for path in shipped.rglob("*.py") if path.is_file()):
            paths = _PATH_IN_PYTHON.findall(script.read_text(errors="replace"))
            for folder in (self._folders.source, self._folders.source / script.parent.relative_to(shipped)):
                self._check_named(folder, paths)

    def _check_named(self, folder: Path, paths: Sequence[str]) -> None:
        self._note_lacking(folder, paths)
        for path in (folder / path for path in paths):
            if os.path.isfile(path) and not is_of_a_tool(path):
                self._require_not_private(path)

    def take_absolute(self) -> None:
        """Ship what a binary names by the absolute path of an input. The programs find it in the release's root."""
        folders = self._folders
        for binary in list(self._libraries.binaries) if folders.inputs.absolute else []:
            strings = Strings.of(binary)
            for path, name in folders.inputs.absolute.items():
                for text in (text for text in strings.texts if f"{text}/".startswith(f"{path}/")):
                    self._take_written(Path(f"{folders.top / name}{text[len(path) :].partition('%')[0]}"), strings)
                copy, link = self._copy_of(folders.top / name), Path(f"{folders.directory.prefix}/{ROOT}{path}")
                if copy.exists() and not os.path.lexists(link):
                    link.parent.mkdir(parents=True, exist_ok=True)
                    link.symlink_to(os.path.relpath(copy, link.parent))

    def take_named(self, binaries: Iterable[Path]) -> None:
        """Ship what a binary names by its path in the build. That path is replaced by the path of the copy."""
        tree = os.fsencode(self._folders.tree)
        placeholder = f"{self._folders.prefix}/{FOLDER}".ljust(len(tree), "/").encode()
        for binary in binaries:
            data = binary.read_bytes()
            if tree not in data:
                continue
            strings = Strings.of(binary)
            for written in sorted(set(re.findall(re.escape(tree) + rb"/[^\0%\"]*", data))):
                self._take_written(Path(os.fsdecode(written)), strings)
            binary.write_bytes(data.replace(tree, placeholder))

    def _take_written(self, path: Path, strings: Strings) -> None:
        """The end of a path may be the start of a name that is put together at run time."""
        if os.path.isdir(path):
            self._take(path, strings)
            folder = path.resolve()
            self._note_lacking(folder, strings.paths)
            for name in sorted(strings.paths):
                if ".." in PurePosixPath(name).parts and os.path.exists(folder / name):
                    self._take(path / name, strings)
        elif os.path.exists(path):
            self._take(path, strings)
        else:
            self._note(Path(os.path.realpath(path)), "*")
            for each in sorted(glob.glob(f"{glob.escape(str(path))}*")):
                if not self._is_code(Path(each)):
                    self._take(Path(each), strings)

    def _note_lacking(self, folder: Path, paths: Iterable[str]) -> None:
        for path in (os.path.normpath(folder / name) for name in paths):
            if not os.path.exists(path):
                self._note(Path(path))

    def _note(self, path: Path, ending: str = "") -> None:
        name = self._folders.users_name(path) if self._folders.tree in path.parents else ""
        if name:
            self.lacking.add(name + ending)

    def _take(self, written: Path, strings: Strings) -> None:
        """Ship a file or a folder that a program names."""
        path = self._recreate_path(written)
        if not path or not path.exists() or is_of_a_tool(path):
            return
        if self._is_code(path):
            self.withheld.withhold(path, SOURCE_CODE)
            return
        self._require_not_private(path)
        if path.is_dir():
            self._take_data(path, strings)
        else:
            self._copy(path)

    def _is_code(self, path: Path) -> bool:
        return (is_source_code(path) or is_for_building(path)) and not self.withheld.is_named(path)

    def _why_private(self, path: Path) -> str:
        """Why a file or a folder that it lies in is private. Empty if neither is."""
        for each in (path, *path.parents):
            if self.withheld.is_named(each) or self._is_too_broad(each):
                break
            if reason := self.withheld.why_private(each):
                return reason
        return ""

    def _require_not_private(self, path: Path) -> None:
        if reason := self._why_private(path):
            name = self._folders.users_name(path)
            remedy = f"add it to the app's inputs, as in inputs: [{name}]. To do without it, add it to exclude"
            raise CrossfleetError(
                f"its programs name {path}, which is {reason}, and so is shipped only if you say so. "
                f"To ship it, {remedy if name else 'install it, and give them the installed path'}"
            )

    def _is_too_broad(self, folder: Path) -> bool:
        """Whether a folder holds the whole project, its build or a home, and so says little of what is needed."""
        folders = self._folders
        return any(folder in (each, *each.parents) for each in (folders.source, folders.build, folders.home))

    def _take_data(self, folder: Path, strings: Strings) -> None:
        is_broad = self._is_too_broad(folder)
        if not is_broad:
            self._note(folder, "/*")
        self._copy_of(folder).mkdir(parents=True, exist_ok=True)
        for path in trees.listing(folder, lambda path: self._is_left_out(path, strings, is_broad)).values():
            if path.is_symlink():
                self._follow(path, strings)
            elif path.is_file():
                self._copy(path)

    def _is_left_out(self, path: Path, strings: Strings, is_in_a_broad_folder: bool) -> bool:
        """Whether an entry of a data folder is left out.

        From a broad folder, a script or a binary is shipped only if it is named.
        """
        if path == self._folders.build.parent or is_of_a_tool(path):
            return True
        if self._is_too_broad(path) or (path.name in strings.names and self.withheld.is_named(path)):
            return False
        is_binary = elf.is_for(self._folders.directory.library.target, path)
        is_a_guess = is_in_a_broad_folder and not self._is_in_strings(path, strings)
        is_code = is_source_code(path) or is_for_building(path) or self.withheld.is_compiled(path)
        if (is_code and is_in_a_broad_folder) or (is_binary and is_a_guess):  # of which nobody need be told
            return True
        reason = self.withheld.why_private(path)
        if reason and path.is_file() and path.name in strings.names:
            self._require_not_private(path)
        if not reason and (is_code or (is_a_guess and _is_a_script(path))):
            reason = SOURCE_CODE
        if reason:
            self.withheld.withhold(path, reason)
        return bool(reason)

    def _is_in_strings(self, path: Path, strings: Strings) -> bool:
        """Whether a program's strings hold a file's name, or the name of a folder of the project that it lies in."""
        return any(each.name in strings.names and not self._is_too_broad(each) for each in (path, *path.parents))

    def _follow(self, link: Path, strings: Strings) -> None:
        """Ship what a link in a folder of data leads to, which counts as lying there."""
        real = Path(os.path.realpath(link))
        if os.path.lexists(self._copy_of(link)) or self._folders.tree not in real.parents or self._is_too_broad(real):
            return
        if not self._is_left_out(real, strings, self._is_too_broad(link.parent)):
            if reason := self._why_private(real):
                self.withheld.withhold(link, reason)
            else:
                self._take(link, strings)

    def _recreate_path(self, written: Path) -> Path | None:
        """Make the links and folders that a path passes. Return where it ends, unless that is outside the tree."""
        tree = self._folders.tree
        path = tree
        for name in written.relative_to(tree).parts:
            step = path / name
            after = Path(os.path.realpath(step))
            if tree not in after.parents:
                return None
            if name == ".." or step.is_symlink():
                self._copy_of(path).mkdir(parents=True, exist_ok=True)
            if step.is_symlink() and not os.path.lexists(self._copy_of(step)):
                self._copy_of(step).symlink_to(os.path.relpath(after, path))
            path = after
        return path

    def _copy_of(self, path: Path) -> Path:
        return self._folders.directory.prefix / FOLDER / path.relative_to(self._folders.tree)

    def _copy(self, path: Path) -> None:
        copy = self._copy_of(path)
        if os.path.lexists(copy):
            return
        copy.parent.mkdir(parents=True, exist_ok=True)
        if path in self._launched:
            copy.symlink_to(os.path.relpath(self._launched[path], copy.parent))
            return
        shutil.copy(path, copy)
        self.shipped.add(self._folders.users_name(path) or self._folders.with_users_paths(str(path)))
        if elf.is_for(self._folders.directory.library.target, path):  # a plugin or a helper
            self._libraries.add(copy, path)


def _is_a_script(path: Path) -> bool:
    return path.is_file() and (path.suffix in _SCRIPT_ENDINGS or is_script(path))
