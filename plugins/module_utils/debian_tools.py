"""Debian's programs for the builder itself, run from a folder and not installed."""

from __future__ import annotations

import os
import re
import shutil
from pathlib import Path
from typing import Sequence

from . import debian_control, trees
from .commands import capture

# The builder's own serve unless they are too old, since these programs load what the builder's compiler has made.
RUNTIME_PACKAGES = "libc6|libgcc-s1|libstdc\\+\\+6"
_RUNTIME = "runtime"


def unpack(packages: Sequence[Path], root: Path) -> None:
    (root / _RUNTIME).mkdir(parents=True)
    for path in packages:
        [package] = debian_control.parse(capture(["dpkg-deb", "--field", path]))
        is_runtime = re.fullmatch(RUNTIME_PACKAGES, package.name)
        capture(["dpkg-deb", "--extract", path, root / _RUNTIME if is_runtime else root])
        if package.name == "libc6":
            (root / _RUNTIME / "glibc").write_text(package.version)
    for name in ("doc", "locale", "man"):
        shutil.rmtree(root / "usr/share" / name, ignore_errors=True)
    trees.repair_links(root)


def install_program(root: Path, name: str, copy: Path) -> Path:
    """Copy a program of the root's usr/bin, and have the copy load the root's libraries."""
    copy.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(root / "usr/bin" / name, copy)
    tops = [root / _RUNTIME, root] if _builder_is_too_old(root) else [root]
    folders = [path for top in tops for pattern in ("lib/*-linux-*", "usr/lib/*-linux-*") for path in top.glob(pattern)]
    capture(["patchelf", "--force-rpath", "--set-rpath", ":".join(map(str, [*folders, root / "usr/lib"])), copy])
    if _builder_is_too_old(root):
        loader = next(path for folder in folders for path in folder.glob("ld-linux*"))
        capture(["patchelf", "--set-interpreter", loader, copy])
    return copy


def _builder_is_too_old(root: Path) -> bool:
    versions = (os.confstr("CS_GNU_LIBC_VERSION") or "", (root / _RUNTIME / "glibc").read_text())
    has, needs = ([int(number) for number in re.findall(r"\d+", version)[:2]] for version in versions)
    return has < needs
