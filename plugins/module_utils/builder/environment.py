"""The variables that decide what a build makes. They are part of its key, so they come from plain values alone."""

from __future__ import annotations

import string
from pathlib import Path
from typing import Mapping

from ..archives import EPOCH
from ..errors import CrossfleetError
from .planned import Library

# None of these changes the code. GCC collects its garbage only from 1.4 GB on, not from 0.25 GB.
_QUICK_FLAGS = "-w -Wno-psabi -pipe --param=ggc-min-heapsize=1100000 --param=ggc-min-expand=30"


def work_folder(library: Library, cache: Path) -> Path:
    """A library is always built in the same folder, so that ccache knows its files again."""
    return cache / "work" / ("host" if library.for_host else library.target.name) / library.name


def variables(library: Library, cache: Path) -> dict[str, str]:
    folder = work_folder(library, cache)
    prefixes = [folder / "deps" / name for name in library.searched]
    flags = [f"-ffile-prefix-map={folder}=.", *library.instruction_set_flags]
    if library.tuning:
        flags.append(_QUICK_FLAGS)
    flags += [f"-isystem {prefix}/include" for prefix in prefixes]
    return {
        "HOME": str(folder),
        "LC_ALL": "C",
        "TZ": "UTC",
        "GIT_CEILING_DIRECTORIES": str(folder),  # the cache may lie in a checkout, whose commit is no input
        "SOURCE_DATE_EPOCH": str(EPOCH),
        "SOURCE": str(folder / "source"),
        "BUILD": str(folder / "build"),
        "RECIPE": str(folder / "bundle/recipe"),
        "DEPS": str(folder / "deps"),
        "PREFIX": str(folder / "entry/files"),
        "CACHE": str(cache),
        "TUNING": "1" if library.tuning else "",
        "CFLAGS": " ".join(flags),
        "CXXFLAGS": " ".join(flags),
        **_compiler(library, cache),
        **_search_paths(prefixes),
        **{f"OPTION_{name.upper()}": value for name, value in library.options.items()},
    }


def _compiler(library: Library, cache: Path) -> dict[str, str]:
    if library.for_host:  # it sees nothing of the target, so that all targets can share it
        return {"CC": "gcc", "CXX": "g++", "TARGET_FLAGS": "", "TARGET_LINK_FLAGS": ""}
    target = library.target
    return {
        "CC": f"{target.triplet}-gcc",
        "CXX": f"{target.triplet}-g++",
        "TARGET_FLAGS": target.flags,
        "TARGET_LINK_FLAGS": target.link_flags,
        "TOOLCHAIN": str(target.folder(cache)),
        "TRIPLET": target.triplet,
        "ARCHITECTURE": target.architecture,
        # The builder's own libraries are for another machine.
        "PKG_CONFIG_LIBDIR": f"{target.folder(cache)}/no-pkgconfig",
    }


def _search_paths(prefixes: list[Path]) -> dict[str, str]:
    if not prefixes:
        return {}
    return {
        "CMAKE_PREFIX_PATH": ":".join(str(prefix) for prefix in prefixes),
        "PKG_CONFIG_LIBDIR": ":".join(f"{prefix}/{top}/pkgconfig" for prefix in prefixes for top in ("lib", "share")),
        "LDFLAGS": " ".join(f"-L{prefix}/lib -Wl,-rpath-link,{prefix}/lib" for prefix in prefixes),
    }


def substituted(word: str, variables: Mapping[str, str]) -> str:
    """A word of a recipe, with the build's variables filled in."""
    try:
        return string.Template(word).substitute(variables)
    except (KeyError, ValueError):
        raise CrossfleetError(f"{word} names no variable of the build. For a dollar sign, write $$.") from None


def for_plain_commands(base: dict[str, str]) -> dict[str, str]:
    """Add the target's flags where `configure` and `make` look for them. CMake has them from its toolchain file."""
    tools = f"{base['TRIPLET']}-" if "TRIPLET" in base else ""
    flags = f"-O2 -fPIC {base['TARGET_FLAGS']} {base['CFLAGS']}"
    return {
        **base,
        "CC": f"ccache {base['CC']}",
        "CXX": f"ccache {base['CXX']}",
        "CFLAGS": flags,
        "CXXFLAGS": flags,
        "LDFLAGS": f"{base['TARGET_LINK_FLAGS']} {base.get('LDFLAGS', '')}".strip(),
        **{tool.upper(): tools + tool for tool in ("ar", "ranlib", "strip")},
    }
