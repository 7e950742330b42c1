"""Copying Python's standard library and Debian's Python packages out of an app's packages."""

from __future__ import annotations

import re
import shutil
from pathlib import Path
from typing import Collection, Iterable, Sequence

from ... import debian_control, trees
from ...app_format import normal_name
from ...origins.python import PythonDistribution
from ..sandbox import packages
from ..sandbox.packages import Unpacked
from . import layout

_STANDARD_LIBRARY = re.compile(r"libpython3\.\d+-(minimal|stdlib)")
_OF_PYTHON = re.compile(r"usr/(lib/python3[\d.]*/.+)")
# nis, which Python 3.13 has dropped, would bring all of Kerberos along.
_UNUSED = re.compile(r"lib/python3\.\d+/(test/|config-|sitecustomize\.py|lib-dynload/(_ctypes_test|_test|_?xx|nis\.))")
_METADATA = re.compile(rf"usr/{layout.SITE}/([^/-]+)[^/]*\.(egg|dist)-info(/.*)?")


def standard_library(root: Path) -> list[Unpacked]:
    return [each for each in packages.index(root) if _STANDARD_LIBRARY.fullmatch(each.package.name)]


def with_their_needs(root: Path, names: Iterable[str], replaced: Collection[str]) -> list[Unpacked]:
    """The packages of modules, but for those whose distribution is among `replaced`."""
    unpacked = {each.package.name: each for each in packages.index(root)}
    every = [each.package for each in unpacked.values()]
    needed = debian_control.closure(every, names, lambda name: not name.startswith("python3-"))
    found = [unpacked[package.name] for package in needed]
    return [each for each in found if _distributions(each).isdisjoint(replaced)]


def _distributions(package: Unpacked) -> set[str]:
    return {normal_name(found[1]) for found in map(_METADATA.fullmatch, package.files) if found}


def copy(root: Path, chosen: Sequence[Unpacked], prefix: Path) -> dict[Path, Path]:
    """Return where each copy comes from. A link may lead anywhere in /usr, so it is replaced by its target."""
    originals = {}
    for name in (name for each in chosen for name in each.files):
        found = _OF_PYTHON.fullmatch(name)
        if found and not _UNUSED.match(found[1]):
            below = trees.listing(root / name) if (root / name).is_dir() else {"": root / name}
            originals.update({prefix / found[1] / rest: path for rest, path in below.items() if path.is_file()})
    for place, path in originals.items():
        place.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, place)
    return originals


def write_lacking_metadata(chosen: Sequence[Unpacked], wanted: Sequence[PythonDistribution], prefix: Path) -> None:
    """Debian's OpenCV has none, and others ask for its version."""
    described = {name for each in chosen for name in _distributions(each)}
    for each in wanted:
        if each.version and each.name not in described:
            folder = prefix / layout.SITE / f"{each.name.replace('-', '_')}-{each.version}.dist-info"
            folder.mkdir(parents=True)
            (folder / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {each.name}\nVersion: {each.version}\n")


def opened_libraries(root: Path, chosen: Sequence[Unpacked]) -> list[str]:
    """The files of the libraries that pure Python packages depend on, and so must open through ctypes."""
    needed = {name for each in chosen if each.package.architecture == "all" for name in each.package.depends}
    files = [name for each in packages.index(root) if each.package.name in needed for name in each.files]
    return [name for name in files if packages.LIBRARY.fullmatch(name)]
