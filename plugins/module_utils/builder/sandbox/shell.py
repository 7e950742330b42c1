"""Running a project's commands: in what looks like the board, or as a plain cross build."""

from __future__ import annotations

import os
import re
import shutil
from dataclasses import dataclass, field
from pathlib import Path
from typing import Mapping, Sequence

from .. import ccache, imitation, logs
from . import packages, rust_and_go, system_commands, tools, view
from .folders import LOCAL_PREFIX, Folders
from .kept import FINISH, KeptBuild

_SYSTEM_PATH = ("/usr/local/sbin", "/usr/local/bin", "/usr/sbin", "/usr/bin", "/sbin", "/bin", "/usr/games")
_BUILD_TOOLS = ("cmake", "ctest", "meson", "ninja")  # of which the user's PATH may have newer ones
# Our compiler scripts have these flags, and a Makefile would take the variables in place of its own defaults.
_DROPPED = ("CC", "CXX", "CFLAGS", "CXXFLAGS", "LDFLAGS", "CCACHE_PREFIX")
# Our compiler scripts must note each call as the project has made it. They use ccache themselves.
_NO_CCACHE_UNDER_DEV = 'case ${CROSSFLEET_DEV_FOLDER:+dev}:$1 in dev:[!-]*) exec "$@" ;; esac'


@dataclass
class Shell:
    folders: Folders
    variables: Mapping[str, str]
    imitates_board: bool = False
    kept: KeptBuild | None = None  # once a build system has asked for one
    notes: list[str] = field(default_factory=list)  # what the user should know

    @property
    def jobs(self) -> str:
        return f"-j{self.folders.directory.compilers.jobs}"

    def run(
        self, command: Sequence[object], *, output: Path | None = None, phase: str = FINISH, **more_variables: object
    ) -> None:
        """Run a command in the project's folder."""
        directory = self.folders.directory
        words = [str(word) for word in command]
        own = [f"{name}={value}" for name, value in {**self.variables, **more_variables}.items()]
        name = Path(words[1] if words[0] in ("sh", "bash") else words[0]).name
        if self.imitates_board:
            supervise = directory.supervisor.command(view.rules(self.folders), phase, directory.library.target.uname)
            before = [*view.enter(self.folders), *supervise]
        else:
            before = directory.supervisor.command(directory.rules, phase)
        directory.run(["/usr/bin/env", "-i", *own, *words], name=name, output=output, before=before)

    def mark(self) -> int:
        """The log's present end, for `printed`."""
        return self.folders.directory.log.stat().st_size

    def printed(self, pattern: re.Pattern[str], since: int) -> list[str]:
        """The pattern's group in each line that it matches."""
        return logs.matches(self.folders.directory.log, since, pattern)


def without_compilers(folders: Folders) -> Shell:
    """A shell for a build system that has our toolchain in its own terms, or needs none."""
    variables = {name: value for name, value in folders.directory.environment.items() if name not in _DROPPED}
    return Shell(folders, {**variables, "HOME": str(folders.home), "PYTHONDONTWRITEBYTECODE": "1"})


def with_compilers(folders: Folders, imitates_board: bool, calls_plain_gcc: bool = False) -> Shell:
    """`calls_plain_gcc` says that even in a plain cross build, a bare gcc is meant to be the board's."""
    variables = dict(without_compilers(folders).variables)
    del variables["PREFIX"]  # a Makefile would take it
    tools.write(folders, imitates_board)
    rust_and_go.write(folders)
    system_commands.write_setcap(folders)
    launcher = ccache.launcher(folders.directory.cache)
    tools.write_script(tools.prefixed(folders) / "ccache", f'{_NO_CCACHE_UNDER_DEV}\nexec {launcher} "$@"')
    variables["CMAKE_PREFIX_PATH"] = _joined(folders.prefixes)
    variables["XML_CATALOG_FILES"] = " ".join([*_xml_catalogs(folders), "/etc/xml/catalog"])
    variables["CCACHE_EXTRAFILES"] = f"{tools.prefixed(folders)}/{variables['TRIPLET']}-gcc"
    if imitates_board:
        view.prepare(folders)
        return Shell(folders, {**variables, **_on_a_board(folders, variables["PATH"])}, imitates_board=True)
    return Shell(folders, {**variables, **_cross(folders, variables["PATH"], calls_plain_gcc)})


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
    installed = [f"{prefix}/{top}/pkgconfig" for prefix in folders.install_prefixes for top in ("lib", "share")]
    usual = [f"/usr/{top}/pkgconfig" for top in (f"lib/{target.triplet}", "lib", "share")]
    programs = [f"{prefix}/bin" for prefix in folders.install_prefixes if prefix != LOCAL_PREFIX]
    libraries = folders.installed_library_folders
    if target.toolchain and not imitation.is_native(target):  # a vendor's loader does not know Debian's folder
        libraries.append(f"/usr/lib/{target.triplet}")
    return {
        "PATH": _joined([tools.prefixed(folders), tools.bare(folders), *programs, *_SYSTEM_PATH, *others]),
        "CROSSFLEET_OTHER_PREFIXES": _joined([os.path.dirname(folder) for folder in others]),
        "CMAKE_TOOLCHAIN_FILE": str(folders.directory.support / "board.cmake"),
        "PKG_CONFIG_LIBDIR": _joined([*installed, *_own_pkgconfig(folders), *usual]),
        "PKG_CONFIG_SYSTEM_LIBRARY_PATH": f"/usr/lib/{target.triplet}:/usr/lib",
        "FORCE_UNSAFE_CONFIGURE": "1",  # some refuse root, which is who the namespace's one user is
        "am_cv_func_iconv_works": "yes",  # the toolchain lacks the board's tables of character sets
        "LD_LIBRARY_PATH": _joined(libraries),
    }


def _cross(folders: Folders, path: str, calls_plain_gcc: bool) -> dict[str, str]:
    directory = folders.directory
    target = directory.library.target
    own_root = target.folder(directory.cache) / "root"
    roots = [*folders.prefixes, folders.packages, own_root if own_root.exists() else f"/usr/{target.triplet}"]
    bare = [tools.bare(folders)] if calls_plain_gcc else []
    return {
        "PATH": _joined([tools.prefixed(folders), *bare, path]),
        "CC": f"{tools.prefixed(folders)}/{target.triplet}-gcc",
        "CXX": f"{tools.prefixed(folders)}/{target.triplet}-g++",
        "CROSSFLEET_MACHINE": target.uname,
        "CROSSFLEET_ROOTS": _joined([*roots, folders.tree, directory.deps, directory.cache / "store"]),
        "CMAKE_TOOLCHAIN_FILE": str(directory.support / "cross.cmake"),
        "PKG_CONFIG_LIBDIR": _joined([*_own_pkgconfig(folders), (folders.packages or own_root) / packages.PKGCONFIG]),
    }


def _own_pkgconfig(folders: Folders) -> list[Path]:
    return [prefix / top / "pkgconfig" for prefix in folders.prefixes for top in ("lib", "share")]


def _joined(folders: Sequence[object]) -> str:
    return ":".join(str(folder) for folder in folders if folder)
