"""Making shipped programs and libraries work from their release: stripped, and linked to what lies there."""

from __future__ import annotations

import hashlib
import os
from pathlib import Path
from typing import Sequence

from ...commands import capture
from .. import ccache
from ..planned import SYMBOLS
from ..sandbox import tools
from ..sandbox.folders import Folders
from . import package_data
from .libraries import Binary, Libraries

CRASH, PATHS = "crash", "paths"  # our own libraries, which each program loads first
HERE = ".crossfleet/here"


def build_helper(folders: Folders, name: str) -> str:
    """Return its soname."""
    directory = folders.directory
    target, soname = directory.library.target, f"libcrossfleet-{name}.so"
    compiler = [tools.real(folders, "gcc"), *target.flags.split(), "-O2", "-fPIC", "-funwind-tables", "-std=gnu11"]
    compiled = [
        str(ccache.launcher(directory.cache)),
        *compiler,
        "-c",
        f"{directory.support}/{name}.c",
        "-o",
        "helper.o",
    ]
    linked = [*compiler, *target.link_flags.split(), "-s", "-shared", f"-Wl,-soname,{soname}", "helper.o", "-ldl"]
    for command in (compiled, [*linked, "-shared-libgcc", "-o", f"{directory.prefix}/lib/{soname}"]):
        capture(command, cwd=folders.work, env=directory.environment)
    return soname


def finish(folders: Folders, libraries: Libraries, helpers: Sequence[str], paths: Sequence[Path]) -> None:
    """Strip and relink the binaries. All are stripped first, since strip spoils a file that patchelf has changed."""
    binaries = [libraries.binaries[path] for path in paths]
    for binary in binaries:
        binary.path.chmod(binary.path.stat().st_mode | 0o200)
        _keep_symbols(folders, binary, libraries)
    for binary in binaries:
        if binary.facts.has_debug_info or (binary.facts.has_symbols and binary.facts.is_program):
            capture([tools.real(folders, "strip"), "--strip-unneeded", binary.path])
        if binary.facts.needed:
            _relink(folders, binary, helpers)


def _keep_symbols(folders: Folders, binary: Binary, libraries: Libraries) -> None:
    facts = binary.facts
    is_the_projects = binary.origin == binary.path or folders.tree in binary.origin.parents
    whole = binary.path if facts.has_debug_info else None
    if is_the_projects and not whole:
        whole = libraries.linker_output(facts)
    if not facts.build_id:
        return
    build_id = _reproducible_build_id(folders, whole or binary.path, facts.build_id)
    if whole:
        kept = folders.directory.entry / SYMBOLS / build_id[:2] / f"{build_id[2:]}.debug"
        kept.parent.mkdir(parents=True, exist_ok=True)
        capture([tools.real(folders, "objcopy"), "--only-keep-debug", whole, kept])
        _set_build_id(kept, facts.build_id, build_id)
    _set_build_id(binary.path, facts.build_id, build_id)


def _reproducible_build_id(folders: Folders, linked: Path, build_id: str) -> str:
    """The linker has hashed the build's own path too, if a program holds it. That differs from builder to builder."""
    data, tree = linked.read_bytes(), os.fsencode(folders.tree)
    if tree not in data:
        return build_id
    without_either = data.replace(tree, b"").replace(bytes.fromhex(build_id), b"")
    return hashlib.shake_256(without_either).hexdigest(len(build_id) // 2)


def _set_build_id(path: Path, old: str, new: str) -> None:
    if new != old:
        path.write_bytes(path.read_bytes().replace(bytes.fromhex(old), bytes.fromhex(new), 1))


def _relink(folders: Folders, binary: Binary, helpers: Sequence[str]) -> None:
    facts, release = binary.facts, folders.directory.prefix
    is_program = facts.has_loader and facts.is_program
    changes = [["--replace-needed", name, Path(name).name] for name in facts.needed if "/" in name]
    # A library with no search path of its own has that of the program.
    if is_program or facts.search_path or set(binary.search) - {release / "lib"}:
        changes.append(["--remove-rpath"])
        changes.append(["--force-rpath", "--set-rpath", _search_path(folders, binary, is_program)])
    if is_program:
        changes.append(["--set-interpreter", f"{folders.prefix}/{HERE}/loader"])
    if is_program and not any("san.so" in name for name in facts.needed):  # a sanitizer must be loaded first
        changes += [["--add-needed", name] for name in helpers]
    # A program with a fixed address grows downwards by a page, and 64K would take it to address 0.
    page_size = 65536 if facts.is_movable or folders.directory.library.target.machine != "arm" else 16384
    for change in changes:
        capture(["patchelf", "--page-size", str(page_size), *change, binary.path])


def _search_path(folders: Folders, binary: Binary, is_program: bool) -> str:
    release, target = folders.directory.prefix, folders.directory.library.target

    def from_the_file(folder: Path) -> str:
        if release in folder.parents and release not in binary.path.parents:  # a test's, which lies elsewhere
            return f"{folders.prefix}/{folder.relative_to(release)}"
        return f"$ORIGIN/{os.path.relpath(folder, binary.path.parent)}"

    # The folders of the board that it names, such as a vendor's in /opt.
    boards = [each for each in binary.facts.search_path if each.startswith(("/opt/", "/usr/local/"))]
    boards = [each for each in boards if not each.startswith(str(folders.directory.cache))]
    # A Jetson's loader is often not told of CUDA's folder.
    cuda = f"/usr/local/cuda/{'lib' if target.machine == 'arm' else 'lib64'}"
    home = [folder for folder in [package_data.debian_library_folder(folders)] if is_program and folder.is_dir()]
    shipped = [from_the_file(folder) for folder in (*home, *binary.search, release / "lib")]
    every = [f"{folders.prefix}/{HERE}/runtime", *shipped, *boards, cuda] if is_program else [*shipped, *boards]
    return ":".join(dict.fromkeys(every))
