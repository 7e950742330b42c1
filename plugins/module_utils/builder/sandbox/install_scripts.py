"""What packages' install scripts would have made. The scripts cannot run here, so each known result is made anew."""

from __future__ import annotations

import os
import re
import shutil
from pathlib import Path
from typing import Callable, Mapping, Sequence

from ... import trees
from ...commands import capture
from .. import facts, imitation
from ..directory import BuildDirectory
from . import tools
from .folders import Folders

# By debhelper, and so only for telling the running system.
_GENERATED = re.compile(r"(?ms)^# Automatically added.*?^# End automatically added section")
_MAKES_FILES = re.compile(
    r"(?m)^[^#\n]*?(\b(adduser|useradd|cp|install|ln|mkdir|touch|update-(?!alternatives|rc)[\w-]+) |> */(etc|usr|var))"
)
_UCF = re.compile(r"(?m)^[^#\n]*?\bucf (?:-\S+ +)*(/usr/[\w./+-]+) +(/etc/[\w./+-]+)")
_UNDERSTOOD = re.compile(r"ca-certificates|libglib2\.0-0.*|libgdk-pixbuf.*|shared-mime-info")

Run = Callable[[str, Sequence[object], Mapping[str, str]], None]


def makes_unknown_files(package: str, script: str) -> bool:
    own = _GENERATED.sub("", script).replace("\\\n", " ")
    return not _UNDERSTOOD.fullmatch(package) and bool(_MAKES_FILES.search(own.replace("--install", "")))


def copy_config(root: Path, script: str) -> list[str]:
    """Put in place the files that a script hands to ucf. Return their names."""
    names = []
    for template, name in _UCF.findall(script):
        source, copy = (root / os.path.normpath(each).lstrip("/") for each in (template, name))
        if source.is_file() and not os.path.lexists(copy):
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(source, copy)
            names.append(str(copy.relative_to(root)))
    return names


def make_indexes(directory: BuildDirectory, root: Path) -> dict[str, list[str]]:
    """For each folder in which packages have files, the names of what is made from those."""
    triplet = directory.library.target.triplet
    run = _runner(directory, root)
    made = {"usr/share/ca-certificates": _certificates(root)}

    schemas, compiler = "usr/share/glib-2.0/schemas", f"usr/lib/{triplet}/glib-2.0/glib-compile-schemas"
    if (root / compiler).exists() and any((root / schemas).glob("*.xml")):
        run(compiler, [root / schemas], {})
        made[schemas] = [f"{schemas}/gschemas.compiled"]

    pixbuf = f"usr/lib/{triplet}/gdk-pixbuf-2.0"
    for loaders in root.glob(f"{pixbuf}/*/loaders") if (root / pixbuf / "gdk-pixbuf-query-loaders").exists() else []:
        cache = loaders.with_suffix(".cache")
        places = {"GDK_PIXBUF_MODULEDIR": str(loaders), "GDK_PIXBUF_MODULE_FILE": str(cache)}
        run(f"{pixbuf}/gdk-pixbuf-query-loaders", ["--update-cache"], places)
        cache.write_bytes(cache.read_bytes().replace(os.fsencode(root), b""))
        made[str(loaders.relative_to(root))] = [str(cache.relative_to(root))]

    mime = root / "usr/share/mime"
    if (root / "usr/bin/update-mime-database").exists() and (mime / "packages").is_dir():
        run("usr/bin/update-mime-database", [mime], {"PKGSYSTEM_ENABLE_FSYNC": "0"})
        made["usr/share/mime/packages"] = [
            str(path.relative_to(root)) for path in sorted(mime.iterdir()) if path.is_file()
        ]
    return made


def _runner(directory: BuildDirectory, root: Path) -> Run:
    """A function that runs one of the packages' own programs."""
    target = directory.library.target

    def run(program: str, arguments: Sequence[object], variables: Mapping[str, str]) -> None:
        toolchain = tools.toolchain_folders(Folders(directory, ""))
        loader = next(path for folder in toolchain for path in folder.glob(target.loader))
        libraries = ":".join(map(str, [root / "usr/lib" / target.triplet, root / "usr/lib", *toolchain]))
        emulator = [] if imitation.is_native(target) else [facts.emulator(target.machine)]
        capture([*emulator, loader, "--library-path", libraries, root / program, *map(str, arguments)], env=variables)

    return run


def _certificates(root: Path) -> list[str]:
    """Make the bundle, and the links by which OpenSSL finds a certificate. Return their names."""
    certificates = sorted(root.glob("usr/share/ca-certificates/*/*.crt"))
    if not certificates:
        return []
    folder = root / "etc/ssl/certs"
    folder.mkdir(parents=True, exist_ok=True)
    for path in certificates:
        (folder / f"{path.stem}.pem").symlink_to(os.path.relpath(path, folder))
    capture(["openssl", "rehash", folder])
    bundle = folder / "ca-certificates.crt"
    bundle.write_bytes(b"".join(path.read_bytes().rstrip() + b"\n" for path in certificates))
    defaults = {"usr/lib/ssl/certs": folder, "usr/lib/ssl/cert.pem": bundle}
    for name, path in defaults.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).unlink(missing_ok=True)
        (root / name).symlink_to(os.path.relpath(path, (root / name).parent))
    return [*(f"etc/ssl/certs/{name}" for name in trees.listing(folder)), *defaults]
