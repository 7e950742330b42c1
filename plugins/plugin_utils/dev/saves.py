"""Noticing that a person has saved, and which of an app's files that has changed."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path

import watchfiles

from ...module_utils import trees
from ...module_utils.errors import CrossfleetError
from ..building import bundles
from ..building.builds import Bundle

QUIET_MS = 30  # a burst of writes has ended when none has come for this long
LONGEST_BURST_MS = 5000
TICK_MS = 250
_IS_WORTH_A_LOOK = watchfiles.DefaultFilter(ignore_dirs=[".git", ".hg", ".svn", "__pycache__"])  # nor editors' files


def folders_of(bundle: Bundle) -> list[Path]:
    return sorted({path.resolve() for path in (bundle.source, *bundle.inputs, *bundle.files) if path and path.is_dir()})


def watch(folders: list[Path]) -> Iterator[set[Path]]:
    """The paths of each burst of writes, or none after each tick. No write is missed once this has returned."""
    bursts = watchfiles.watch(
        *folders,
        watch_filter=_IS_WORTH_A_LOOK,
        step=QUIET_MS,
        debounce=LONGEST_BURST_MS,
        rust_timeout=TICK_MS,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    )
    try:
        next(bursts)
    except (OSError, RuntimeError) as error:
        raise CrossfleetError(
            f"The project cannot be watched: {error}. If it has many folders, raise the sysctl "
            "fs.inotify.max_user_watches."
        ) from None
    return ({Path(path) for _, path in burst} for burst in bursts)


class Sources:
    """An app's files as a build has taken them, by their names in its bundle."""

    def __init__(self, bundle: Bundle, watched: list[Path]) -> None:
        self._bundle = bundle
        self._entries = self._list()
        self._forms = {path: _form(path) for path in self._entries.values()}
        files = {name: path for name, path in self._entries.items() if path.is_file() and not path.is_symlink()}
        self._digests = {name: _digest(path) for name, path in files.items()}
        self._names: dict[Path, list[str]] = {}
        for name, path in files.items():
            self._names.setdefault(path, []).append(name)
        # Watching one of these would be lost when an editor replaces it.
        self._unwatched = {path: _state(path) for path in self._names if not any(map(path.is_relative_to, watched))}

    @property
    def files(self) -> dict[str, Path]:
        return {name: self._entries[name] for name in self._digests}

    def edited(self, written: set[Path]) -> dict[str, Path] | None:
        """The files whose contents are new since the last call. None if a file has come, gone or changed its form."""
        states = {path: _state(path) for path in self._unwatched}
        written = written | {path for path, state in states.items() if state != self._unwatched[path]}
        self._unwatched = states
        strangers = [path for path in written - self._names.keys() if path.exists() or path in self._entries.values()]
        known = written & self._names.keys()
        if not all(path.is_file() for path in known) or (strangers and self._list() != self._entries):
            return None
        if any(self._forms.get(path, _form(path)) != _form(path) for path in written):
            return None
        edited: dict[str, Path] = {}
        for path in known:
            digest = _digest(path)
            edited |= {name: path for name in self._names[path] if self._digests[name] != digest}
            self._digests |= dict.fromkeys(self._names[path], digest)
        return edited

    def _list(self) -> dict[str, Path]:
        entries = bundles.contents(self._bundle).items()
        own = {name: path for name, path in entries if name.startswith(("source/", "files/"))}
        return {name: path for name, path in own.items() if _IS_WORTH_A_LOOK(watchfiles.Change.added, name)}


def _digest(path: Path) -> str:
    return trees.digest({"": path})


def _form(path: Path) -> str | bool:
    """Where a link leads, or whether a file is executable."""
    return os.readlink(path) if path.is_symlink() else path.exists() and bool(path.stat().st_mode & 0o100)


def _state(path: Path) -> tuple[int, int] | None:
    return (path.stat().st_ctime_ns, path.stat().st_ino) if path.exists() else None
