"""The small scripts that answer to gcc, strip and their like in a project's build."""

from __future__ import annotations

import os
import shlex
import shutil
from pathlib import Path
from typing import Mapping, Sequence

from ...commands import capture
from ...toolchain import sysroots
from .. import ccache, facts, imitation
from .folders import Folders

_COMPILERS = {"gcc": ("gcc", "cc"), "g++": ("g++", "c++")}
_DIALECTS = {"cpp": "-E", "c89": "-std=c89", "c99": "-std=c99"}
_BINUTILS = ("ar", "as", "ld", "nm", "objcopy", "objdump", "ranlib", "readelf", "gcc-ar", "gcc-nm", "gcc-ranlib")
_FOR_BACKTRACES = ("-g", "-funwind-tables")
# GCC would collect its garbage from 128 MB on. -fno-canonical-system-headers would spare the supervisor most of its
# work, but changes which files a linked header finds.
_FOR_SPEED = ("--param=ggc-min-heapsize=400000",)


def real(folders: Folders, tool: str) -> str:
    name = f"{folders.directory.library.target.triplet}-{tool}"
    return shutil.which(name, path=folders.directory.environment["PATH"]) or name


def prefixed(folders: Folders) -> Path:
    """The folder of the scripts that have the target's triplet in their names."""
    return folders.work / "tools/bin"


def bare(folders: Folders) -> Path:
    """The folder of the scripts that have the tools' names on a board. Its parent is mounted over /usr."""
    return folders.work / "tools/usr/bin"


def bare_names(folders: Folders) -> list[str]:
    """The names of the compilers and binutils on a board."""
    compilers = [name for names in _COMPILERS.values() for name in names]
    versioned = [f"{tool}-{_version(folders)}" for tool in _COMPILERS]
    return [*compilers, *versioned, *_DIALECTS, *_BINUTILS, "strip"]


def _version(folders: Folders) -> str:
    return capture([real(folders, "gcc"), "-dumpversion"]).strip().partition(".")[0]


def toolchain_folders(folders: Folders) -> list[Path]:
    """The folders of the C library, and of the compiler's own libraries."""
    target = folders.directory.library.target
    if target.sysroot:
        return sysroots.library_folders(target.folder(folders.directory.cache) / "sysroot", target.triplet)
    said = [capture([real(folders, "g++"), f"-print-file-name={name}"]) for name in ("libc.so.6", "libstdc++.so.6")]
    return list(dict.fromkeys(Path(each.strip()).resolve().parent for each in said))


def package_folders(folders: Folders) -> list[Path]:
    root, triplet = folders.packages, folders.directory.library.target.triplet
    return [root / "usr/lib" / triplet, root / "usr/lib"] if root else []


def write(folders: Folders, imitates_board: bool) -> None:
    triplet = folders.directory.library.target.triplet
    version = _version(folders)
    settings = _compiler_settings(folders, imitates_board)
    for tool, names in _COMPILERS.items():
        script = prefixed(folders) / f"{triplet}-{tool}"
        fill_in(
            folders,
            "compile.sh",
            script,
            {**settings, "compiler": [ccache.launcher(folders.directory.cache), real(folders, tool)]},
        )
        for name in (*names, f"{tool}-{version}"):
            forward(bare(folders) / name, str(script))
    for name, flag in _DIALECTS.items():
        forward(bare(folders) / name, f"{prefixed(folders)}/{triplet}-gcc {flag}")
    for tool in _BINUTILS:
        forward(bare(folders) / tool, real(folders, tool))
    for script in (prefixed(folders) / f"{triplet}-strip", bare(folders) / "strip"):
        fill_in(folders, "strip.sh", script, {"strip": [real(folders, "strip")], "unstripped": folders.unstripped})
    for name in ("pkg-config", "pkgconf"):
        forward(prefixed(folders) / f"{triplet}-{name}", "pkg-config")
    if not imitates_board:
        _write_emulator(folders)


def forward(script: Path, command: str) -> None:
    write_script(script, f'exec {command} "$@"')


def write_script(script: Path, text: str) -> None:
    script.parent.mkdir(parents=True, exist_ok=True)
    script.write_text(f"#!/bin/sh\n{text}\n")
    script.chmod(0o755)


def _compiler_settings(folders: Folders, imitates_board: bool) -> dict[str, object]:
    directory, packages = folders.directory, folders.packages
    target = directory.library.target
    prefixes = [*map(Path, folders.install_prefixes if imitates_board else []), *folders.prefixes]
    headers = [prefix / "include" for prefix in prefixes]
    headers += [packages / "usr/include" / target.triplet, packages / "usr/include"] if packages else []
    installed = map(Path, folders.installed_library_folders if imitates_board else [])
    libraries = [*installed, *(prefix / "lib" for prefix in folders.prefixes), *package_folders(folders)]
    compile_flags = [*_FOR_SPEED, *(f"-isystem{folder}" for folder in headers)]
    compile_flags += [f"-ffile-prefix-map={old}={new}" for old, new in prefix_maps(folders).items()]
    if not (imitates_board or target.is_own or imitation.is_native(target)):
        compile_flags.append(f"--sysroot={_empty_root(folders)}")
    link_flags = [*target.link_flags.split(), "-Wl,--build-id"]
    link_flags += [flag for folder in libraries for flag in (f"-L{folder}", f"-Wl,-rpath-link,{folder}")]
    if imitates_board and imitation.is_native(target) and not target.is_own:
        link_flags.append(f"-Wl,-rpath,/usr/lib/{target.triplet}")  # before the builder's own, in the loader's cache
    return {
        "target_flags": [*directory.library.instruction_set_flags, *target.flags.split(), *_FOR_BACKTRACES],
        "compile_flags": compile_flags,
        "link_flags": link_flags,
        "native": [flag for flag in target.flags.split() if flag.startswith(("-march=", "-mcpu="))],
        "may_fix_address": "yes" if target.machine == "arm" else "",
        "packages": packages or "",
        "moved_usr": packages if packages and not imitates_board else "",
        "private_folders": private_folders(folders),
    }


def prefix_maps(folders: Folders) -> dict[Path, str]:
    """What a folder is called in __FILE__ and in debug symbols. Of several that match, GCC takes the last."""
    source = folders.source
    # GCC compares text, so the project's own map would match a folder beside it that has a longer name.
    alike = [path for path in folders.other_inputs if str(path).startswith(str(source)) and source not in path.parents]
    above = [folder for folder in reversed(source.parents) if folders.top.parent in (folder, *folder.parents)]
    relative = {path: os.path.relpath(path, source) for path in (*above, source, *alike)}
    return {folders.directory.cache: "cache", folders.tree: "tree", **relative}


def private_folders(folders: Folders) -> list[str]:
    """The folders in which packages keep libraries that their other libraries need, as PulseAudio does."""
    root = folders.packages
    found = root.glob(f"usr/lib/{folders.directory.library.target.triplet}/*/lib*.so*") if root else []
    return sorted({os.path.relpath(path.parent, root) for path in found})


def _empty_root(folders: Folders) -> Path:
    """Debian's cross compiler searches the builder's /usr/include too, unless it has another root."""
    root = folders.work / "tools/root"
    triplet = folders.directory.library.target.triplet
    (root / "usr").mkdir(parents=True)
    (root / "usr" / triplet).symlink_to(f"/usr/{triplet}")
    return root


def _write_emulator(folders: Folders) -> None:
    target = folders.directory.library.target
    toolchain = toolchain_folders(folders)
    libraries = [*(prefix / "lib" for prefix in folders.prefixes), *package_folders(folders), *toolchain]
    qemu = facts.emulator(target.machine)
    is_native = imitation.is_native(target)
    if qemu or is_native:
        root = target.folder(folders.directory.cache) / "sysroot" if target.sysroot else toolchain[0].parent
        settings = {"emulator": [] if is_native else [qemu, "-L", root], "libraries": ":".join(map(str, libraries))}
        fill_in(folders, "emulate.sh", prefixed(folders) / "crossfleet-emulate", settings)


def fill_in(folders: Folders, template: str, script: Path, settings: Mapping[str, object]) -> None:
    lines = [f"{name}={_for_bash(value)}" for name, value in settings.items()]
    script.parent.mkdir(parents=True, exist_ok=True)
    script.write_text((folders.directory.support / template).read_text().replace("# @SETTINGS@", "\n".join(lines)))
    script.chmod(0o755)


def _for_bash(value: object) -> str:
    if isinstance(value, Sequence) and not isinstance(value, str):
        return f"({shlex.join(map(str, value))})"
    return shlex.quote(str(value))
