"""What a build has read beside its bundle: files outside the project, and the git commit."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Dict

from ...commands import capture
from ...files import file_sha256, value_sha256
from ..planned import Whereabouts
from . import tools
from .folders import Folders

CONFIGURING = {"CROSSFLEET_CONFIGURING": "1"}  # for watch.c
_CHANGED_MEANWHILE = "changed during the build"


@dataclass(frozen=True)
class Reads:
    files: Dict[str, str] = field(default_factory=dict)  # the hash of each, or of a folder's list of names
    folder: str = ""  # the project's, if there are files, since a relative path to them starts there
    git_state: str = ""  # if it asked git

    def hold(self, whereabouts: Whereabouts) -> bool:
        """Whether a build would read the same again."""
        if self.git_state and self.git_state != _git_state(whereabouts):
            return False
        if self.files and self.folder != whereabouts.folder:
            return False
        return all(_digest(Path(path)) == digest for path, digest in self.files.items())


def watch(folders: Folders, imitates_board: bool) -> str:
    """Begin the log. Return the value for LD_PRELOAD, in which the loader fills in each machine's own folder."""
    target, top = folders.directory.library.target, folders.work / "watch"
    top.mkdir()
    log(folders).touch()
    defines = {"LOG": str(log(folders)), "CACHE": str(folders.directory.cache)}
    defines.update({"MACHINE": target.uname} if imitates_board else {})
    flags = ["-O1", "-fPIC", *(f'-D{name}="{value}"' for name, value in defines.items())]
    own_folder = f"lib/{capture(['gcc', '-print-multiarch']).strip()}"
    places = {tools.real(folders, "gcc"): ["lib", "lib64", f"lib/{target.triplet}"], "gcc": [own_folder]}
    environment = folders.directory.environment
    for compiler, names in places.items():
        source = folders.directory.recipe / "watch.c"
        capture(["ccache", compiler, *flags, "-c", source, "-o", "watch.o"], cwd=top, env=environment)
        for name in names:
            (top / name).mkdir(parents=True, exist_ok=True)
            capture([compiler, "-shared", "watch.o", "-ldl", "-o", f"{name}/watch.so"], cwd=top, env=environment)
    os.utime(top)  # when the build began
    return f"{top}/$LIB/watch.so"


def collect(folders: Folders) -> Reads:
    whereabouts = folders.directory.library.whereabouts
    began = (folders.work / "watch").stat().st_mtime_ns
    paths = _logged(folders)
    outside = [path for path in paths if _is_input(path, folders)]
    files = {
        str(path): _CHANGED_MEANWHILE if path.is_file() and path.stat().st_ctime_ns > began else _digest(path)
        for path in sorted(outside)
    }
    asked_git = any(folders.repository in path.parents for path in paths)
    return Reads(files, whereabouts.folder if files else "", _git_state(whereabouts) if asked_git else "")


def within_project(folders: Folders) -> list[str]:
    """The project's own files that were read by the commands that had CONFIGURING."""
    return sorted(str(path.relative_to(folders.source)) for path in _logged(folders) if folders.source in path.parents)


def _logged(folders: Folders) -> set[Path]:
    return {Path(os.fsdecode(name)) for name in log(folders).read_bytes().split(b"\0") if name}


def log(folders: Folders) -> Path:
    return folders.work / "reads"


def _git_state(whereabouts: Whereabouts) -> str:
    return whereabouts.git_state or "none"


def _is_input(path: Path, folders: Folders) -> bool:
    """A folder that holds the cache is only listed on the way to it. What has gone was a scratch file."""
    cache = folders.directory.cache
    is_ours = path == cache or cache in path.parents or path in cache.parents
    is_the_systems = path.parent == Path("/") or Path("/run") in path.parents
    return not is_ours and not is_the_systems and (path.is_file() or path.is_dir())


def _digest(path: Path) -> str:
    try:
        return value_sha256(sorted(os.listdir(path))) if path.is_dir() else file_sha256(path)
    except OSError:
        return ""
