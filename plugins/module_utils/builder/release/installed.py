"""From what a project has installed to its places in the release.

What lies in a prefix goes to the release's top. The rest goes to `root/`, which the programs see at /. That also gets
links for each prefix that is not ours, since the programs may name it.
"""

from __future__ import annotations

import json
import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Iterable, List, Mapping, Sequence

from ... import trees
from ...errors import CrossfleetError, some_of
from ..sandbox import view
from ..sandbox.folders import USUAL_FOLDERS, Folders

ROOT = "root"
PROGRAM_FOLDERS = ("bin", "sbin", "games")
_OURS = ("files", "runtime", ROOT, "env.sh", ".crossfleet", "bin/crossfleet-run")
_FOR_BUILDING = ("include", "lib/cmake", "lib/pkgconfig", "lib/*.a", "lib/*.la")
# The folders of /etc or /lib that the board's own programs read, and never in a release.
_OF_THE_SYSTEM = re.compile(
    r".*/(etc|lib|share)/(?P<path>(udev/(rules|hwdb)\.d|(modprobe|modules-load|sysctl|tmpfiles|logrotate|cron|sudoers)\.d"
    r"|cron\.[a-z]+ly|dbus-1/system\.d|polkit-1/rules\.d|systemd/(system|user))/[^/]+)"
)
_KEEPS_A_FOLDER = re.compile(r"\.(gitkeep|gitignore|keep|empty|placeholder)")  # in git, which has no empty ones
_SYSTEM_FOLDER = re.compile(
    r"/home/[^/]+|/var/www(/html)?|/usr/lib/cgi-bin|/boot/(firmware/?)?(overlays)?|/media|/mnt"
    r"|/|/(boot|etc|home|opt|root|run|srv|tmp)|/var(/(backups|cache|db|games|lib|lib/misc|local|lock|log|mail|opt|run|spool|tmp))?"
    r"|(/usr|/usr/local)?(/(s?bin|etc|games|include|lib|lib/[\w]+-linux-\w+|libexec|share|src|(share/)?(doc|info|man(/man.)?)))?"
)


@dataclass(frozen=True)
class InstalledFolder:
    place: str  # in the release
    paths: List[str]  # by which its programs know it
    is_empty: bool
    is_for_all: bool  # to write in


@dataclass(frozen=True)
class Installation:
    folders: List[InstalledFolder]  # with each file that lies directly in one of the system's folders below /var
    notes: List[str]  # for the user


def is_system_folder(path: str) -> bool:
    """Whether it is the board's, and shared by all that is installed there, so that it says nothing of a project."""
    return bool(_SYSTEM_FOLDER.fullmatch(os.path.normpath(path)))


def lay_out(folders: Folders, asked_prefix: str, default_prefix: str) -> Installation:
    """Move the installed files to their places in the release."""
    top = folders.directory.prefix
    files = _files(folders)
    prefixes = _prefixes(folders.prefix, list(files))
    # A project may count on its default prefix in its code, and not only in its build files.
    also_at = asked_prefix or (default_prefix if _any_names(files.values(), default_prefix) else "")
    own_folders = _own_folders(folders, files, prefixes, also_at)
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
        alias = also_at if prefix == PurePosixPath(folders.prefix) else prefix
        if alias and not place.startswith("include/"):
            _link(top, f"{ROOT}{PurePosixPath(alias, place)}", place)
    for folder in own_folders:
        if folder.is_empty and not folder.place.startswith("include/"):
            (top / folder.place).mkdir(parents=True, exist_ok=True)
            for known_as in folder.paths:
                if not known_as.startswith(folders.prefix):
                    _link(top, f"{ROOT}{known_as}", folder.place)
    for path in [path for pattern in _FOR_BUILDING for path in top.glob(pattern)]:
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink()
    return Installation(own_folders, [*_notes(files, prefixes), *_hints(files)])


def for_the_compiler(top: Path, installation: Installation) -> str:
    """The macro by which paths.c knows the project's own folders that hold a program."""
    paths = [
        path
        for folder in installation.folders
        if any(each.is_file() and os.access(each, os.X_OK) for each in (top / folder.place).glob("*"))
        for path in folder.paths
        if not path.startswith("/etc/")
    ]
    return "-DPROGRAM_FOLDERS=" + "".join(f"{json.dumps(path, ensure_ascii=False)}," for path in paths)


def _any_names(paths: Iterable[Path], prefix: str) -> bool:
    pattern = re.compile(re.escape(os.fsencode(prefix)) + rb"(/(?!include|bin/env\b)|[\0\"'\s])")
    texts = (path.read_bytes() for path in paths if not path.is_symlink())
    return any(text.startswith((b"\x7fELF", b"#!")) and pattern.search(text) for text in texts)


def _own_folders(
    folders: Folders, files: Mapping[PurePosixPath, Path], prefixes: Sequence[PurePosixPath], also_at: str
) -> list[InstalledFolder]:
    """The folders that the project has made, each before those that it holds."""
    found = {name: path for name, path in _entries(folders).items() if name not in files}
    found.update(
        {name: path for name, path in files.items() if name.parts[1] == "var" and is_system_folder(str(name.parent))}
    )
    usual = [prefix / name for prefix in prefixes for name in USUAL_FOLDERS]
    not_its_own = {each for path in (*usual, *view.mount_points(folders)) for each in (path, *path.parents)}
    with_entries = {name.parent for name in (*found, *files) if not _KEEPS_A_FOLDER.fullmatch(name.name)}
    own = []
    for name, path in sorted(found.items()):
        if name in not_its_own or is_system_folder(str(name)) or path.is_symlink():
            continue
        place, is_in_our_prefix = _place(name, prefixes), str(name).startswith(f"{folders.prefix}/")
        paths = [str(name), *([str(PurePosixPath(also_at, place))] if also_at and is_in_our_prefix else [])]
        is_empty = path.is_dir() and name not in with_entries
        own.append(InstalledFolder(place, paths, is_empty, is_for_all=bool(path.stat().st_mode & 0o002)))
    return own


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
    """The files and links by their paths on a board."""
    return {name: path for name, path in _entries(folders).items() if path.is_symlink() or path.is_file()}


def _entries(folders: Folders) -> dict[PurePosixPath, Path]:
    """All that is installed, by its path on a board. A Makefile's default may be the home folder."""
    roots = {view.installed(folders): "/", folders.stage: "/"}
    roots.update({folders.home / name: f"{folders.prefix}/{to}" for name, to in (("bin", "bin"), (".local", ""))})
    found = {
        PurePosixPath(place, name): path
        for root, place in roots.items()
        if root.exists() and not root.is_symlink()
        for name, path in trees.listing(root).items()
        if path.is_symlink() or path.is_file() or path.is_dir()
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
    outside = [name for name in outside if not re.match("/var/(?!www)", name)]  # state.py tells of those
    outside = [name for name in outside if not _OF_THE_SYSTEM.fullmatch(name)]
    if not outside:
        return []
    return [
        f"It installs {some_of(outside, 3)} outside its prefix. They are shipped in the release's {ROOT}/, "
        "where its own programs find them by those paths. The board's other programs, such as systemd, do not."
    ]


def _hints(files: Iterable[PurePosixPath]) -> list[str]:
    hints = []
    for found in filter(None, (_OF_THE_SYSTEM.fullmatch(str(name)) for name in files)):
        path = PurePosixPath("/etc", found["path"])
        remedy = f"system: {{files: {{{path}: {{template: {path.name}}}}}}}"
        if "systemd" in path.parts:
            remedy = "service: true, or services"
        hints.append(f"It installs {found['path']}, which has no effect in a release. Add to the app: {remedy}")
    return hints
