"""From what a project has installed to its places in the release.

What lies in a prefix goes to the release's top. The rest goes to `root/`, which the programs see at /. That also gets
links for each prefix that is not ours, since the programs may name it.
"""

from __future__ import annotations

import os
import shutil
from pathlib import Path, PurePosixPath
from typing import Sequence

from ... import trees
from ...errors import CrossfleetError, some_of
from ..sandbox import view
from ..sandbox.folders import Folders

ROOT = "root"
PROGRAM_FOLDERS = ("bin", "sbin", "games")
_OURS = ("files", "runtime", ROOT, "env.sh", ".crossfleet", "bin/crossfleet-run")
_FOR_BUILDING = ("include", "lib/cmake", "lib/pkgconfig", "lib/*.a", "lib/*.la")


def lay_out(folders: Folders, asked_prefix: str) -> list[str]:
    """Move the installed files to their places in the release. Return notes for the user."""
    top = folders.directory.prefix
    files = _files(folders)
    prefixes = _prefixes(folders.prefix, list(files))
    installed = {each for name in files for each in (name, *name.parents)}
    for name, path in files.items():
        place = _place(name, prefixes)
        prefix = _prefix_of(name, prefixes)
        if prefix and any(f"{place}/".startswith(f"{ours}/") for ours in _OURS):
            raise CrossfleetError(f"it installs {place}, a name that the release needs. Install it under another")
        (top / place).parent.mkdir(parents=True, exist_ok=True)
        if path.is_symlink():
            target = os.path.normpath(name.parent / os.readlink(path))
            is_ours = PurePosixPath(target) in installed
            _link(top, place, _place(PurePosixPath(target), prefixes) if is_ours else os.readlink(path), is_ours)
        else:
            shutil.move(str(path), top / place)
            (top / place).chmod((top / place).stat().st_mode | 0o600)
        alias = asked_prefix if prefix == PurePosixPath(folders.prefix) else prefix
        if alias and not place.startswith("include/"):
            _link(top, f"{ROOT}{PurePosixPath(alias, place)}", place)
    for path in [path for pattern in _FOR_BUILDING for path in top.glob(pattern)]:
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink()
    return _notes(files, prefixes)


def move_to_prefix(folders: Folders) -> None:
    """Move what a library has installed in a prefix of its own choice into ours."""
    files = _files(folders)
    prefixes = [PurePosixPath(each) for each in (folders.prefix, "/usr/local", "/usr")]
    for name, path in files.items():
        prefix = _prefix_of(name, prefixes)
        if not prefix:
            raise CrossfleetError(f"it installs {name}, outside its prefix. Set that path in the step's options")
        place = folders.directory.prefix / name.relative_to(prefix)
        place.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(str(path), place)
        if prefix != prefixes[0] and place.suffix == ".pc" and not place.is_symlink():
            place.write_bytes(place.read_bytes().replace(f"={prefix}".encode(), f"={folders.prefix}".encode()))


def _files(folders: Folders) -> dict[PurePosixPath, Path]:
    """The files and links by their paths on a board. A Makefile's default may be the home folder."""
    roots = {view.installed(folders): "/", folders.stage: "/"}
    roots.update({folders.home / name: f"{folders.prefix}/{to}" for name, to in (("bin", "bin"), (".local", ""))})
    found = {
        PurePosixPath(place, name): path
        for root, place in roots.items()
        if root.exists() and not root.is_symlink()
        for name, path in trees.listing(root).items()
        if path.is_symlink() or path.is_file()
    }
    # An input that the build finds by another path has a link or a mount point there.
    links = {folders.home / name for name in folders.inputs.at_home}
    return {
        name: path for name, path in found.items() if str(name) not in folders.inputs.absolute and path not in links
    }


def _prefixes(ours: str, names: Sequence[PurePosixPath]) -> list[PurePosixPath]:
    """A project that ignores ours shows its own by where its programs go. The longest comes first."""
    with_programs = {name.parents[1] for name in names if name.parent.name in PROGRAM_FOLDERS}
    own = {each for each in with_programs if each.name and PurePosixPath(ours) not in (each, *each.parents)}
    outermost = [each for each in own if each.name == "local" or own.isdisjoint(each.parents)]
    return sorted({PurePosixPath(ours), *outermost}, key=lambda prefix: -len(prefix.parts))


def _prefix_of(name: PurePosixPath, prefixes: Sequence[PurePosixPath]) -> PurePosixPath | None:
    return next((prefix for prefix in prefixes if str(name).startswith(f"{prefix}/")), None)


def _place(name: PurePosixPath, prefixes: Sequence[PurePosixPath]) -> str:
    prefix = _prefix_of(name, prefixes)
    if prefix:
        return str(name.relative_to(prefix))
    return str(name)[1:] if name.parts[1] in PROGRAM_FOLDERS else f"{ROOT}{name}"


def _link(top: Path, place: str, target: str, is_in_release: bool = True) -> None:
    link = top / place
    link.parent.mkdir(parents=True, exist_ok=True)
    if not os.path.lexists(link):
        link.symlink_to(os.path.relpath(top / target, link.parent) if is_in_release else target)


def _notes(files: dict[PurePosixPath, Path], prefixes: Sequence[PurePosixPath]) -> list[str]:
    outside = [str(name) for name in files if _place(name, prefixes).startswith(f"{ROOT}/")]
    if not outside:
        return []
    return [
        f"It installs {some_of(outside, 3)} outside its prefix. They are shipped in the release's {ROOT}/, "
        "where its own programs find them by those paths. The board's other programs, such as systemd, do not."
    ]
