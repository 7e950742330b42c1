"""Before anything compiles: which libraries must be built, and are their sources and the room there?"""

from __future__ import annotations

import shutil
from pathlib import Path
from typing import Callable, Sequence

from ..errors import CrossfleetError
from ..origins.fetcher import Fetcher, find
from .planned import Library
from .store import Store, verify

MEGABYTE = 1 << 20


def has_intact_entry(store: Store, entry: str, warn: Callable[[str], None]) -> bool:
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


def check_disk_space(cache: Path, libraries: Sequence[Library]) -> None:
    needed = sum(library.disk_mb for library in libraries)
    nearest = next(folder for folder in (cache, *cache.parents) if folder.exists())
    free = shutil.disk_usage(nearest).free // MEGABYTE
    if free < needed:
        raise CrossfleetError(
            f"Too little disk: the build needs {needed} MB in {cache}, which has {free} MB free. "
            "Free some, as with the store playbook, or set crossfleet_cache_dir to a folder on another disk."
        )


def fetch(libraries: Sequence[Library], fetcher: Fetcher) -> dict[str, list[Path]]:
    """The files of each entry's source."""
    return {each.entry: fetcher.fetch(each.source_name, each.origins) for each in libraries if each.origins}


def find_offline(libraries: Sequence[Library], folder: Path) -> dict[str, list[Path]]:
    found = {each.entry: find(folder, each.origins) for each in libraries if each.origins}
    lacking = [f"{each.source_name} {each.version}" for each in libraries if each.origins and not found[each.entry]]
    if lacking:
        raise CrossfleetError(
            f"The offline folder {folder} lacks the source of {', '.join(dict.fromkeys(lacking))}, "
            "or has a damaged copy. Run the gather playbook with this inventory on a machine with a network, "
            "and copy its folder again."
        )
    return found
