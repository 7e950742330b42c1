"""From which of an app's packages its release has something."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Collection

from ..sandbox import packages
from ..sandbox.folders import Folders
from ..supervisor import AccessKind
from .installed import ROOT
from .libraries import Libraries


def find(folders: Folders, libraries: Libraries, named: Collection[str]) -> list[str]:
    """The packages from which the release has a file, or a static library that was linked.

    A -dev package that the app names counts too, since its headers may hold code.
    """
    if not folders.packages:
        return []
    root = folders.packages.resolve()
    binaries = {binary.origin.resolve() for binary in libraries.binaries.values()}
    read = (each for each in folders.directory.supervisor.accesses() if each.use == AccessKind.READ and each.exists)
    linked = {each.path.name for each in read if each.path.suffix == ".a"}

    def is_shipped(name: str) -> bool:
        is_copied = os.path.lexists(folders.directory.prefix / ROOT / name)
        return is_copied or root / name in binaries or (name.endswith(".a") and Path(name).name in linked)

    unpacked = packages.index(root)
    shipped = [each.package for each in unpacked if any(map(is_shipped, each.files))]
    with_libraries = {each.package.source for each in unpacked if any(map(packages.LIBRARY.fullmatch, each.files))}
    for_building = [
        each.package for each in unpacked if each.package.name in named and each.package.name.endswith("-dev")
    ]
    only_headers = [package for package in for_building if package.source not in with_libraries]
    return sorted({package.name for package in (*shipped, *only_headers)})
