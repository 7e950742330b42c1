"""Running a project's commands: in what looks like the board, or as a plain cross build."""

from __future__ import annotations

import os
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Mapping, Sequence

from ..planned import BAZEL, MAKE, ProjectStep
from . import packages, reads, tools, view
from .folders import Folders
from .kept import KeptBuild

_SYSTEM_PATH = ("/usr/local/sbin", "/usr/local/bin", "/usr/sbin", "/usr/bin", "/sbin", "/bin", "/usr/games")
_BUILD_TOOLS = ("cmake", "ctest", "meson", "ninja")  # of which the user's PATH may have newer ones
# Our compiler scripts have these flags, and a Makefile would take the variables in place of its own defaults.
_DROPPED = ("CC", "CXX", "CFLAGS", "CXXFLAGS", "LDFLAGS", "CCACHE_PREFIX")


@dataclass(frozen=True)
class Shell:
    folders: Folders
    before: Sequence[str]  # each command
    variables: Mapping[str, str]
    kept: KeptBuild

    def run(self, command: Sequence[object], output: Path | None = None, **more_variables: str) -> None:
        """In the project's folder."""
        words = [str(word) for word in command]
        own = [f"{name}={value}" for name, value in {**self.variables, **more_variables}.items()]
        name = Path(words[1] if words[0] in ("sh", "bash") else words[0]).name
        self.folders.directory.run([*self.before, "/usr/bin/env", "-i", *own, *words], name=name, output=output)


def prepare(folders: Folders, step: ProjectStep, kept: KeptBuild) -> Shell:
    variables = {name: value for name, value in folders.directory.environment.items() if name not in _DROPPED}
    variables.update(
        LD_PRELOAD=reads.watch(folders, step.imitates_board),
        TMPDIR=str(folders.work / "tmp"),
        PYTHONDONTWRITEBYTECODE="1",
        CCACHE_NOINODECACHE="1",  # with which ccache would not read the headers
    )
    if step.system == BAZEL:  # it has our toolchain in its own terms
        return Shell(folders, [], variables, kept)
    del variables["PREFIX"]  # a Makefile would take it
    tools.write(folders, step.imitates_board)
    variables["CMAKE_PREFIX_PATH"] = _joined(folders.prefixes)
    variables["XML_CATALOG_FILES"] = " ".join([*_xml_catalogs(folders), "/etc/xml/catalog"])
    variables["CCACHE_EXTRAFILES"] = f"{tools.prefixed(folders)}/{variables['TRIPLET']}-gcc"
    if step.imitates_board:
        return Shell(folders, view.prepare(folders), {**variables, **_on_a_board(folders, variables["PATH"])}, kept)
    return Shell(folders, [], {**variables, **_cross(folders, step, variables["PATH"])}, kept)


def _xml_catalogs(folders: Folders) -> list[str]:
    """Their packages' scripts would have registered them, so that xsltproc finds a stylesheet by its URL."""
    found = folders.packages.glob("usr/share/xml/**/catalog.xml") if folders.packages else []
    return sorted(map(str, found))


def _on_a_board(folders: Folders, path: str) -> dict[str, str]:
    target = folders.directory.library.target
    for name in _BUILD_TOOLS:
        if found := shutil.which(name, path=path):
            tools.forward(tools.prefixed(folders) / name, f"'{found}'")
    others = [folder for folder in path.split(":") if folder not in _SYSTEM_PATH]
    usual = [f"/usr/{top}/pkgconfig" for top in ("local/lib", f"lib/{target.triplet}", "lib", "share")]
    return {
        "PATH": _joined([tools.prefixed(folders), tools.bare(folders), *_SYSTEM_PATH, *others]),
        "CROSSFLEET_OTHER_PREFIXES": _joined([os.path.dirname(folder) for folder in others]),
        "CMAKE_TOOLCHAIN_FILE": str(folders.directory.recipe / "board.cmake"),
        "PKG_CONFIG_LIBDIR": _joined([*_own_pkgconfig(folders), *usual]),
        "PKG_CONFIG_SYSTEM_LIBRARY_PATH": f"/usr/lib/{target.triplet}:/usr/lib",
        "FORCE_UNSAFE_CONFIGURE": "1",  # some refuse root, which is who the namespace's one user is
        "am_cv_func_iconv_works": "yes",  # the toolchain lacks the board's tables of character sets
        # A vendor's loader does not know Debian's folder.
        **({"LD_LIBRARY_PATH": f"/usr/lib/{target.triplet}"} if target.toolchain else {}),
    }


def _cross(folders: Folders, step: ProjectStep, path: str) -> dict[str, str]:
    directory = folders.directory
    target = directory.library.target
    own_root = target.folder(directory.cache) / "root"
    roots = [*folders.prefixes, folders.packages, own_root if own_root.exists() else f"/usr/{target.triplet}"]
    # Other build systems take a bare gcc for the builder's own, and need it.
    bare = [tools.bare(folders)] if step.system == MAKE else []
    return {
        "PATH": _joined([tools.prefixed(folders), *bare, path]),
        "CC": f"{tools.prefixed(folders)}/{target.triplet}-gcc",
        "CXX": f"{tools.prefixed(folders)}/{target.triplet}-g++",
        "CROSSFLEET_MACHINE": target.uname,
        "CROSSFLEET_ROOTS": _joined([*roots, folders.tree, directory.deps, directory.cache / "store"]),
        "CMAKE_TOOLCHAIN_FILE": str(directory.recipe / "cross.cmake"),
        "PKG_CONFIG_LIBDIR": _joined([*_own_pkgconfig(folders), (folders.packages or own_root) / packages.PKGCONFIG]),
    }


def _own_pkgconfig(folders: Folders) -> list[Path]:
    return [prefix / top / "pkgconfig" for prefix in folders.prefixes for top in ("lib", "share")]


def _joined(folders: Sequence[object]) -> str:
    return ":".join(str(folder) for folder in folders if folder)
