"""Imitating a board on a builder of the board's own architecture.

There the builder's programs and the board's have one folder of libraries. The build finds in it only the toolchain's
and the packages' libraries. The builder's programs find theirs elsewhere, through a loader's cache of our own.
"""

from __future__ import annotations

import re
from pathlib import Path
from typing import Iterator

from ...commands import capture
from ...toolchain.target import Target
from .. import facts
from .packages import merged

# What a cross toolchain brings along.
_TOOLCHAIN = re.compile(r"libc6(-dev)?|linux-libc-dev|lib(gcc|stdc\+\+).*|lib(atomic|gomp|itm|[a-z]{1,3}san)\d+")


def builders_libraries(view: Path) -> Path:
    """Where the build has the builder's own folder of libraries."""
    return view / "builders-libraries"


def mounts(target: Target, view: Path) -> dict[Path, Path]:
    """Make the loader's cache. Return what must lie at each place for it."""
    elsewhere, real = builders_libraries(view), Path("/usr/lib", target.triplet)
    elsewhere.symlink_to(real)  # of two names for one folder, ldconfig keeps the first
    (view / "ld.so.conf").write_text(f"{elsewhere}\ninclude /etc/ld.so.conf\n")
    capture(["/sbin/ldconfig", "-X", "-f", view / "ld.so.conf", "-C", view / "ld.so.cache"])
    elsewhere.unlink()
    elsewhere.mkdir()
    return {elsewhere: real, Path("/etc/ld.so.cache"): view / "ld.so.cache"}


def to_hide(target: Target) -> list[Path]:
    """The builder's headers and libraries that are not its toolchain's. Folders of plugins stay, for its programs."""
    listed = capture(["dpkg-query", "--listfiles", *_toolchain_packages(target)]).splitlines()
    own = {Path("/", merged(name[1:])) for name in listed if name.startswith("/")}
    libraries = [path for path in Path("/usr/lib", target.triplet).iterdir() if not path.is_dir() and path not in own]
    return [*libraries, *_others(Path("/usr/include"), own)]


def _toolchain_packages(target: Target) -> list[str]:
    names = [name for name in facts.packages() if _TOOLCHAIN.fullmatch(name) and not name.endswith("-cross")]
    known = capture(["dpkg-query", "--show", "--showformat=${Package}:${Architecture}\n", *names]).split()
    return [name for name in known if name.endswith((f":{target.architecture}", ":all"))]


def _others(folder: Path, own: set[Path]) -> Iterator[Path]:
    for path in folder.iterdir():
        if path not in own:
            yield path
        elif path.is_dir() and not path.is_symlink():
            yield from _others(path, own)
