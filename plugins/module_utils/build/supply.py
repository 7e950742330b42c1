"""Before anything compiles: which libraries must be built, and are their sources and the room there?"""

from __future__ import annotations

import shutil
from pathlib import Path
from typing import Any, Callable, Mapping, Sequence

from ..errors import CrossfleetError
from . import sources
from .store import Store, verify

Library = Mapping[str, Any]
MEGABYTE = 1 << 20


def is_sound(store: Store, entry: str, warn: Callable[[str], None]) -> bool:
    """Whether the store has the entry. A damaged one is thrown away."""
    if not store.has(entry):
        return False
    try:
        verify(store.use(entry), entry)
    except CrossfleetError as error:
        warn(f"{store.path(entry)} is damaged, and is made again: {error}.")
        store.discard(entry)
        return False
    return True


def check_room(cache: Path, libraries: Sequence[Library]) -> None:
    needed = sum(library["disk_mb"] for library in libraries)
    free = shutil.disk_usage(next(folder for folder in (cache, *cache.parents) if folder.exists())).free // MEGABYTE
    if free < needed:
        raise CrossfleetError(
            f"Too little disk: the build needs {needed} MB in {cache}, which has {free} MB free. "
            "Free some, as with the store playbook, or set crossfleet_cache_dir to a folder on another disk."
        )


def downloads(libraries: Sequence[Library], fetcher: sources.Fetcher, offline: Path | None) -> dict[str, list[str]]:
    """The files of each entry's source. With an `offline` folder, nothing is fetched."""
    wanted = [library for library in libraries if library["origins"]]
    if offline:
        found = [sources.find(offline, library["origins"]) for library in wanted]
        lacking = [f"{library['source']} {library['version']}" for library, files in zip(wanted, found) if not files]
        if lacking:
            raise CrossfleetError(
                f"The offline folder {offline} lacks the source of {', '.join(dict.fromkeys(lacking))}, "
                "or has a damaged copy. Run the gather playbook with this inventory on a machine with a network, "
                "and copy its folder again."
            )
    else:
        found = [fetcher.fetch(library["source"], library["origins"]) for library in wanted]
    return {library["entry"]: [str(path) for path in files] for library, files in zip(wanted, found)}
