"""The builds that a run is going to ship, which another run in the same output folder must not replace or prune."""

from __future__ import annotations

import contextlib
import time
from pathlib import Path

from .controller import controller_name, has_died_here
from .folder import OutputFolder

# Whether a run in another container or on another machine has ended cannot be seen from here.
_LONGEST_RUN_SECONDS = 24 * 3600


def hold(latest: Path, release: str) -> None:
    """Keep a release from being pruned until this run ends. `latest` is the path of the stack's manifest in dist."""
    held_releases(latest)
    _folder(latest).mkdir(parents=True, exist_ok=True)
    (_folder(latest) / f"{release}@{controller_name()}").touch()


def held_releases(latest: Path) -> set[str]:
    """The releases that runs hold. This also removes the marks of runs that have ended."""
    held = set()
    for mark in _folder(latest).glob("*@*"):
        release, _, controller = mark.name.partition("@")
        with contextlib.suppress(FileNotFoundError):  # another run has just removed it
            if has_died_here(controller) or time.time() - mark.stat().st_mtime > _LONGEST_RUN_SECONDS:
                mark.unlink()
            else:
                held.add(release)
    return held


def _folder(latest: Path) -> Path:
    return OutputFolder.containing(latest).holds(latest)
