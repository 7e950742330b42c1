"""The data files, plugins and helper programs of Debian's packages that a release needs.

A package counts if the app names it, if a shipped library comes from it, or if one of those depends on it. Of one that
the app names, all is shipped that is not for building. Of the others, each folder whose name a shipped binary holds.
"""

from __future__ import annotations

import os
import re
import shutil
from collections import defaultdict
from pathlib import Path
from typing import Callable, Collection, Iterable

from ... import debian_control, trees
from ..sandbox import packages
from ..sandbox.folders import Folders
from . import elf, package_notes
from .installed import ROOT
from .libraries import Binary, Libraries

# These belong to the board: its graphics drivers, its clock, whom it trusts, and its system's services.
_BOARD_PACKAGES = re.compile(r".*mesa.*|libllvm.*|tzdata|ca-certificates|openssl|libpam.*|dbus.*|udev|perl.*|python3.*")
_FOLDER = re.compile(r"(?:etc|opt|var/lib|usr/share|usr/libexec|usr/s?bin|usr/lib(?:/[\w]+-linux-\w+)?)/([^/]+)")
_WORD = re.compile(rb"[\w.+-]{2,80}(?=[/\0])")


def take(folders: Folders, libraries: Libraries, named: Collection[str], elsewhere: Collection[str] = ()) -> list[str]:
    """Return what the user should know: all that is not shipped of the packages that the app names.

    The packages in `elsewhere` are shipped in another way.
    """
    root = folders.packages
    if not root:
        return []
    unpacked = {each.package.name: each for each in packages.index(root)}
    every = [each.package for each in unpacked.values()]
    owners = {root.resolve() / name: package for package, each in unpacked.items() for name in each.files}
    answering = {name: [each.name for each in every if name in (each.name, *each.provides)] for name in named}
    for_running = [package for name in named for package in answering[name] if not package.endswith("-dev")]
    add_libraries(folders, libraries, [name for package in for_running for name in unpacked[package].files])

    # Until nothing is added, since a plugin may need further libraries, and those have data of their own.
    words: set[str] = set()
    read: set[Path] = set()
    with_data = set()
    is_first = True
    while (new := [binary for path, binary in libraries.binaries.items() if path not in read]) or is_first:
        is_first = False
        read.update(binary.path for binary in new)
        words.update(word.decode() for binary in new for word in _WORD.findall(binary.path.read_bytes()))
        used = [owners.get(binary.origin.resolve(), "") for binary in libraries.binaries.values()]
        for package in debian_control.closure(every, [*used, *for_running], _ends_the_closure(named)):
            for folder, names in _by_folder([] if package.name in elsewhere else unpacked[package.name].files).items():
                reasons = (package.name in for_running, folder in words)
                is_program = names[0].startswith(("usr/bin/", "usr/sbin/"))  # which may serve only the build
                if all(reasons) if is_program else any(reasons):
                    _copy(folders, libraries, root, names)
                    with_data.add(package.name)
    for binary in libraries.binaries.values():
        if owners.get(binary.origin.resolve()) in with_data:
            _link_in_debian_library_folder(folders, binary)
    return package_notes.of_named(folders, libraries, answering)


def add_libraries(folders: Folders, libraries: Libraries, files: Iterable[str]) -> None:
    """Ship those of the packages' files that are shared libraries, whether or not anything links them."""
    for name in files:
        soname = _soname(folders, Path(str(folders.packages)), name)
        if soname and soname not in libraries.left_to_the_board:
            libraries.add_by_name(soname)


def _soname(folders: Folders, root: Path, name: str) -> str:
    """The soname of a package's file, or nothing unless it is a shared library that the loader would find."""
    path = root / name
    if (
        not packages.LIBRARY.fullmatch(name)
        or path.is_symlink()
        or not elf.is_for(folders.directory.library.target, path)
    ):
        return ""
    soname = elf.read(path).soname
    return soname if soname and path.with_name(soname).exists() else path.name


def _link_in_debian_library_folder(folders: Folders, binary: Binary) -> None:
    """A library such as GStreamer's looks for its plugins beside the path by which it was loaded."""
    lib = folders.directory.prefix / "lib"
    link = debian_library_folder(folders) / binary.path.name
    if binary.path.parent == lib and not binary.facts.search_path and link.parent.is_dir():
        link.unlink(missing_ok=True)
        link.symlink_to(os.path.relpath(binary.path, link.parent))


def debian_library_folder(folders: Folders) -> Path:
    return folders.directory.prefix / ROOT / "usr/lib" / folders.directory.library.target.triplet


def _ends_the_closure(named: Collection[str]) -> Callable[[str], object]:
    return lambda name: name.endswith("-dev") or (name not in named and _BOARD_PACKAGES.fullmatch(name))


def _by_folder(names: Iterable[str]) -> dict[str, list[str]]:
    """Group files by the first name in their paths that is the package's own, such as `gstreamer-1.0`."""
    found = defaultdict(list)
    for name in names:
        if (
            (folder := _FOLDER.match(name))
            and not packages.FOR_BUILDING.match(name)
            and not packages.LIBRARY.fullmatch(name)
        ):
            found[folder[1]].append(name)
    return found


def _copy(folders: Folders, libraries: Libraries, root: Path, names: Iterable[str]) -> None:
    """Copy files with what each link leads to, which may be in a folder that is not shipped otherwise."""
    for name in names:
        source, copy = root / name, folders.directory.prefix / ROOT / name
        if os.path.lexists(copy) or not source.exists():
            continue
        if source.is_dir():
            below = [f"{name}/{each}" for each, path in trees.listing(source).items() if path.is_file()]
            _copy(folders, libraries, root, below)
            continue
        copy.parent.mkdir(parents=True, exist_ok=True)
        is_binary = elf.is_for(folders.directory.library.target, source)
        # A binary's search path starts at the folder that it is loaded from.
        if source.is_symlink() and (not is_binary or source.resolve().parent == source.parent.resolve()):
            real = source.resolve().relative_to(root.resolve())
            _copy(folders, libraries, root, [str(real)])
            if (folders.directory.prefix / ROOT / real).exists():
                copy.symlink_to(os.path.relpath(real, Path(name).parent))
        elif not is_binary:
            shutil.copy(source, copy)
        elif lacking := libraries.lacking(copy, source):  # its package only suggests them
            print(f"/{name} is not shipped, since no package of the app has {' or '.join(lacking)}.", flush=True)
        else:
            shutil.copy(source, copy)
            libraries.add(copy, source)
