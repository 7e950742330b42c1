"""What is not shipped of the packages that an app names."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Mapping

from ...errors import some_of
from ..sandbox import packages
from ..sandbox.folders import Folders
from .installed import ROOT
from .libraries import Libraries


def of_named(folders: Folders, libraries: Libraries, answering: Mapping[str, list[str]]) -> list[str]:
    """`answering` has, for each name, the unpacked packages that have or provide it."""
    root = Path(str(folders.packages)).resolve()
    unpacked = {each.package.name: each for each in packages.index(root)}
    shipped = {binary.origin.resolve() for binary in libraries.binaries.values()}
    shipped.update(path.resolve() for name in libraries.left_to_the_board for path in root.glob(f"usr/lib/*/{name}"))

    def is_shipped(name: str) -> bool:
        return (root / name).resolve() in shipped or os.path.lexists(folders.directory.prefix / ROOT / name)

    absent = [name for name, found in answering.items() if not found]
    unlinked, partial = [], []
    for each in (unpacked[package] for found in answering.values() for package in found):
        usable = [name for name in each.files if (root / name).is_file() and not packages.FOR_BUILDING.match(name)]
        if each.package.name.endswith("-dev"):
            links = [name for name in usable if packages.LIBRARY.fullmatch(name) and (root / name).is_symlink()]
            if links and not any(map(is_shipped, links)):
                unlinked.append(each.package.name)
        elif lacking := [f"/{name}" for name in usable if not is_shipped(name)]:
            partial.append(f"{each.package.name} ({some_of(lacking, 3)})")

    scripted = [package for found in answering.values() for package in found if unpacked[package].lacks_script]
    scripted = [name for name in scripted if not name.endswith("-dev")]

    remedy = "If the app needs them when it runs, install them on the board."
    notes = {
        f"The install scripts of {some_of(scripted)} are not run, so the files that they make are lacking. "
        f"{remedy}": scripted,
        f"Nothing is shipped of {some_of(absent)}, for which the builder's own stand in. {remedy}": absent,
        f"These files of its packages are not shipped: {some_of(partial)}. A program is shipped only if a compiled "
        f"one names it, and a plugin only if its libraries are among the packages. {remedy}": partial,
        f"No library of {some_of(unlinked)} is shipped, since no program links one. For one that is opened at run "
        "time, add its package that is not -dev.": unlinked,
    }
    return [note for note, names in notes.items() if names]
