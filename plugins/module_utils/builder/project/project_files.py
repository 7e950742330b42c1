"""The files of the project and of its build folder that a program opens at run time, though nothing installs them."""

from __future__ import annotations

import os
import re
import shutil
from pathlib import Path
from typing import Iterable

from ... import trees
from ...commands import capture
from . import elf
from .folders import Folders
from .programs import Program

FOLDER = "project"
_CODE = re.compile(
    r".*\.(c|cc|cpp|cxx|h|hh|hpp|hxx|inl|s|S|o|lo|a|la|d|cmake|ninja|mk|am|ac|m4)|\.ninja_.*|\.git.*|\.deps"
    r"|CMake(Lists\.txt|Cache\.txt|Files)|[Mm]akefile.*|meson(\.build|-.*)|compile_commands\.json|Testing"
)


def is_for_building(path: Path) -> bool:
    return bool(_CODE.fullmatch(path.name))


def take_neighbours(folders: Folders, programs: Iterable[Program]) -> list[str]:
    """What lies beside a program that was not installed, if the program holds its name. Return the names."""
    taken = []
    for program in programs:
        text = _text_of(program.path) if program.built_at else ""
        for path in sorted(program.built_at.parent.iterdir()) if program.built_at else []:
            copy = program.path.with_name(path.name)
            is_named = re.search(rf"(?m)(^|/){re.escape(path.name)}($|/)", text)
            if is_named and not os.path.lexists(copy) and not is_for_building(path):
                taken += _copy(folders, path, copy)
    return taken


def take_named(folders: Folders, binaries: Iterable[Path]) -> list[str]:
    """What a binary names by its path in the build, which is replaced by the path of the copy. Return the names."""
    top, tree = folders.directory.prefix, os.fsencode(folders.tree)
    placeholder = f"{folders.prefix}/{FOLDER}".ljust(len(tree), "/").encode()
    taken = []
    for binary in binaries:
        data = binary.read_bytes()
        for written in sorted(set(re.findall(re.escape(tree) + rb"/[^\0%\"']*", data))):
            path = Path(os.path.normpath(os.fsdecode(written)))
            if folders.tree in path.parents and not is_for_building(path):
                # The end of a path may be the start of a name that is put together at run time.
                for each in [path] if path.exists() else sorted(path.parent.glob(f"{path.name}*")):
                    taken += _copy(folders, each, top / FOLDER / each.relative_to(folders.tree))
                _make_way(Path(os.fsdecode(written)), folders.tree, top / FOLDER)
        if tree in data:
            binary.write_bytes(data.replace(tree, placeholder))
    return taken


def _text_of(binary: Path) -> str:
    """Its constant strings, one to a line. Those of its debug symbols name the folders of its source too."""
    dumped = capture(["readelf", "--string-dump=.rodata", binary])
    return "\n".join(re.findall(r"(?m)^ +\[ *\w+\]  (.*)$", dumped))


def _make_way(written: Path, tree: Path, copy: Path) -> None:
    """A path with .. in it needs the folders that it passes through."""
    parts = written.relative_to(tree).parts
    if ".." in parts:
        copy.joinpath(*parts[: parts.index("..")]).mkdir(parents=True, exist_ok=True)


def _copy(folders: Folders, path: Path, copy: Path) -> list[str]:
    """Of a folder, only the data."""
    target = folders.directory.library.target
    below = trees.listing(path, is_for_building) if path.is_dir() else {}
    files = {copy / name: each for name, each in below.items() if each.is_file() and not elf.is_for(target, each)}
    files.update({copy: path} if path.is_file() else {})
    for place, each in files.items():
        place.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(each, place)
    return [folders.as_at_home(str(path))] if files else []
