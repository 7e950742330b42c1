"""Making shipped programs and libraries work from their release: stripped, and linked to what lies there."""

from __future__ import annotations

import hashlib
import os
from pathlib import Path
from typing import Collection, Sequence

from ...app_format import TESTS
from ...commands import capture
from .. import ccache
from ..planned import SYMBOLS
from ..sandbox import tools
from ..sandbox.folders import Folders
from . import package_data, patching
from .libraries import Binary, Libraries

CRASH, PATHS = "crash", "paths"  # our own libraries, which each program loads first
HERE = ".crossfleet/here"
# A board's library that has a RUNPATH ignores the program's search path, and would get the board's own of these. They
# work only with the C library that they came with. So each program loads them first, by way of our library.
_C_LIBRARIES = (
    "libanl.so.1",
    "libdl.so.2",
    "libm.so.6",
    "libpthread.so.0",
    "libresolv.so.2",
    "librt.so.1",
    "libutil.so.1",
)


def build_helper(folders: Folders, name: str, *flags: str) -> str:
    """Return its soname."""
    directory = folders.directory
    target, soname = directory.library.target, f"libcrossfleet-{name}.so"
    compiler = [tools.real(folders, "gcc"), *target.flags.split(), "-O2", "-fPIC", "-funwind-tables", "-std=gnu11"]
    compiled = [
        str(ccache.launcher(directory.cache)),
        *compiler,
        *flags,
        "-c",
        f"{directory.support}/{name}.c",
        "-o",
        "helper.o",
    ]
    linked = [*compiler, *target.link_flags.split(), "-s", "-shared", f"-Wl,-soname,{soname}", "helper.o", "-ldl"]
    for command in (compiled, [*linked, "-shared-libgcc", "-o", f"{directory.prefix}/lib/{soname}"]):
        capture(command, cwd=folders.work, env=directory.environment)
    if name == CRASH and not target.sysroot:
        patching.patch(
            directory.prefix / "lib" / soname, [[word for each in _C_LIBRARIES for word in ("--add-needed", each)]]
        )
    return soname


def finish(
    folders: Folders,
    libraries: Libraries,
    helpers: Sequence[str],
    paths: Sequence[Path],
    interpreted: Collection[Path] = (),
) -> None:
    """Strip and relink the binaries. All are stripped first, since strip spoils a file that patchelf has changed."""
    binaries = [libraries.binaries[path] for path in paths]
    for binary in binaries:
        binary.path.chmod(binary.path.stat().st_mode | 0o200)
        _keep_symbols(folders, binary, libraries)
    for binary in binaries:
        if binary.facts.has_debug_info or (binary.facts.has_symbols and binary.facts.is_program):
            capture([tools.real(folders, "strip"), "--strip-unneeded", binary.path])
        if binary.facts.needed:
            relink(folders, binary, helpers, binary.path in interpreted)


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


def relink(folders: Folders, binary: Binary, helpers: Sequence[str], is_interpreted: bool) -> None:
    facts, release = binary.facts, folders.directory.prefix
    is_program = facts.has_loader and facts.is_program
    changes = [["--replace-needed", name, Path(name).name] for name in facts.needed if "/" in name]
    # A library with no search path of its own has that of the program, if that is one of ours.
    if is_program or is_interpreted or facts.search_path or set(binary.search) - {release / "lib"}:
        changes.append(["--remove-rpath"])
        changes.append(["--force-rpath", "--set-rpath", _search_path(folders, binary, is_program, is_interpreted)])
    if is_program:
        changes.append(["--set-interpreter", f"{folders.prefix}/{HERE}/loader"])
    if is_program and not any("san.so" in name for name in facts.needed):  # a sanitizer must be loaded first
        changes += [["--add-needed", name] for name in helpers]
    patching.patch(binary.path, changes)


def _search_path(folders: Folders, binary: Binary, is_program: bool, is_interpreted: bool) -> str:
    release, target = folders.directory.prefix, folders.directory.library.target

    def from_the_file(folder: Path) -> str:
        """The tests lie outside the release, and Make moves them. An interpreter may load a library by a link."""
        is_a_test = release not in binary.path.parents
        if release in folder.parents and (is_a_test or is_interpreted):
            return f"{folders.prefix}/{folder.relative_to(release)}"
        if is_a_test:
            return str(folders.tree / folder.relative_to(folders.directory.entry / TESTS))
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
