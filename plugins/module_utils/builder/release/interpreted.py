"""The shipped libraries that one of the board's own programs loads, as Python does for ctypes.

They run on the board's C library, and not on the one that the release carries.
"""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import Collection, Iterator

from ... import trees
from ..planned import HIDDEN, INTERPRETED
from ..sandbox.folders import Folders
from .installed import ROOT
from .libraries import Binary, Libraries

_MODULES = (".py", ".pl", ".pm", ".rb", ".lua", ".js", ".tcl", ".php")
_LOADS_LIBRARIES = re.compile(
    rb"\b(python[\d.]*|perl|ruby|lua[\w.]*|node(js)?|tclsh[\d.]*|wish|php|java|mono|LD_PRELOAD)\b"
)
_SELDOM_EMBEDDED = {".py": "libpython", ".pm": "libperl", ".pl": "libperl", ".rb": "libruby"}
_NAME_MADE_AT_RUN_TIME = re.compile(rb"""(\$\w+|%s|[}*"'])\.so\b""")
# Where a board's interpreters would find what is installed in /usr/local or /usr.
_MODULE_FOLDERS = {
    "PERL5LIB": (
        "lib/site_perl",
        "lib/perl5",
        "share/perl5",
        "share/perl/5*",
        "lib/*-linux-*/perl/5*",
        "lib/*-linux-*/perl5/5*",
    ),
    "PYTHONPATH": ("lib/python3*/*-packages",),
}
_PREFIXES = ("", f"{ROOT}/usr/local/", f"{ROOT}/usr/")
_ENTRY_POINT = re.compile(rb"\0(PyInit_|boot_\w|luaopen_|Init_\w|JNI_OnLoad|Java_|napi_register)")


def find(folders: Folders, libraries: Libraries) -> list[Binary]:
    """Those that a script names, and the project's own modules for an interpreter."""
    binaries = list(libraries.binaries.values())
    needed = {name for binary in binaries for name in binary.facts.needed}
    scripts = dict(_scripts(folders))
    embedded = "".join(needed)
    for_the_boards = [ending for ending, library in _SELDOM_EMBEDDED.items() if library not in embedded]
    if not any(text.startswith(b"#!") or path.suffix in for_the_boards for path, text in scripts.items()):
        return []
    text = b"\n".join(scripts.values())
    may_load_any = bool(_NAME_MADE_AT_RUN_TIME.search(text))
    has_programs = any(binary.facts.is_program for binary in binaries)

    def is_loaded(binary: Binary) -> bool:
        is_its_own = not (folders.packages and folders.packages in binary.origin.parents)
        is_a_module = is_its_own and not {binary.path.name, binary.facts.soname} & needed
        if is_its_own and may_load_any:
            return True
        if is_a_module and (not has_programs or _ENTRY_POINT.search(binary.path.read_bytes())):
            return True
        stem = re.escape(os.fsencode(binary.path.name.partition(".so")[0]))
        return bool(
            re.search(rb"\b%s\.so|(find_library|[Ll]oad\w*)\W+%s\W" % (stem, re.sub(b"^lib", b"(lib)?", stem)), text)
        )

    return [binary for binary in binaries if not binary.facts.is_program and is_loaded(binary)]


def _scripts(folders: Folders) -> Iterator[tuple[Path, bytes]]:
    """The project's scripts that an interpreter runs, or that start one."""
    top = folders.directory.prefix
    of_packages = top / ROOT / "usr" if folders.packages else None
    for folder in filter(Path.exists, (top, folders.directory.bundle / "files")):
        for path in trees.listing(folder, lambda path: path == of_packages).values():
            if path.is_symlink() or not path.is_file():
                continue
            with path.open("rb") as stream:
                is_script = stream.read(2) == b"#!"
            if path.suffix in _MODULES or (is_script and _LOADS_LIBRARIES.search(path.read_bytes())):
                yield path, path.read_bytes()


def with_their_needs(loaded: Collection[Binary], libraries: Libraries) -> list[Path]:
    by_name = {name: each for each in libraries.binaries.values() for name in (each.path.name, each.facts.soname)}
    found = {binary.path: binary for binary in loaded}
    waiting = list(loaded)
    for binary in waiting:
        new = [by_name[name] for name in binary.facts.needed if name in by_name and by_name[name].path not in found]
        found.update({each.path: each for each in new})
        waiting += new
    return sorted(found)


def list_module_folders(top: Path) -> None:
    """start.sh tells the interpreters of these. The release must have only what the project has installed, so far."""
    patterns = [(name, above + each) for name, own in _MODULE_FOLDERS.items() for each in own for above in _PREFIXES]
    lines = [f"{name} {path.relative_to(top)}\n" for name, pattern in patterns for path in sorted(top.glob(pattern))]
    if lines:
        (top / HIDDEN).mkdir(exist_ok=True)
        (top / HIDDEN / "modules").write_text("".join(lines))


def listed(top: Path) -> list[Path]:
    """Those that came into a release ready for use, with a list of their own."""
    path = top / HIDDEN / INTERPRETED
    return [top / os.fsdecode(name) for name in path.read_bytes().split(b"\0")[:-1]] if path.exists() else []


def link_by_name(top: Path, loaded: Collection[Binary]) -> None:
    """On a board, ldconfig would have let an interpreter find each by its bare name. start.sh names this folder."""
    folder = top / HIDDEN / "by-name"
    for binary in loaded:
        for path in (*top.glob("lib/lib*"), binary.path):
            if path.resolve() == binary.path and path.name.startswith("lib") and not (folder / path.name).exists():
                folder.mkdir(parents=True, exist_ok=True)
                (folder / path.name).symlink_to(os.path.relpath(binary.path, folder))
