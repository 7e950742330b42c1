"""Listing the store with its sizes, and pruning it."""

from __future__ import annotations

import fcntl
import shutil
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Sequence

from .. import trees
from ..errors import CrossfleetError
from ..files import locked
from .store import RECORD, Store

BAZEL = "bazel"  # the folder of its caches


@dataclass(frozen=True)
class Usage:
    entry: str
    size: int
    idle_days: float


def _size(folder: Path) -> int:
    return trees.size(trees.listing(folder))


def entries(cache: Path) -> list[Usage]:
    """The store's entries, the last used first. Bazel's cache counts as one, which each of Bazel's builds uses."""
    records = [*Store(cache).folder.glob(f"[!.]*/{RECORD}"), *cache.glob(f"{BAZEL}/disk")]
    found = [Usage(r.parent.name, _size(r.parent), (time.time() - r.stat().st_mtime) / 86400) for r in records]
    return sorted(found, key=lambda usage: usage.idle_days)


def past_limits(usages: Sequence[Usage], max_days: float | None, max_size: int | None) -> list[str]:
    """The entries that must go."""
    doomed = []
    total = 0
    for usage in usages:
        total += usage.size
        is_too_old = max_days is not None and usage.idle_days > max_days
        is_too_much = max_size is not None and total > max_size
        if is_too_old or is_too_much:
            doomed.append(usage.entry)
    return doomed


def prune(cache: Path, doomed: Sequence[str]) -> None:
    """Remove entries with their logs, and what failed or killed builds have left."""
    store = Store(cache)
    try:
        with locked(store.folder / ".lock", fcntl.LOCK_EX | fcntl.LOCK_NB):
            for entry in doomed:
                if entry == BAZEL:
                    shutil.rmtree(cache / BAZEL)
                else:
                    store.discard(entry)
                shutil.rmtree(cache / "logs" / entry, ignore_errors=True)
            for leftover in (*store.folder.glob(".scratch-*"), *cache.glob("work/*/*/"), cache / "pip"):
                shutil.rmtree(leftover, ignore_errors=True)
    except BlockingIOError:
        raise CrossfleetError("A build is using the store. Prune it when that build has ended.") from None


def table(cache: Path, usages: Sequence[Usage], doomed: Sequence[str], dry: bool) -> list[str]:
    mark = "  would be removed" if dry else "  removed"
    lines = [
        f"{u.entry:44} {u.size / 2**20:8.1f} MB  idle {u.idle_days:3.0f} days{mark if u.entry in doomed else ''}"
        for u in usages
    ]
    totals = {"kept in the store": sum(usage.size for usage in usages if usage.entry not in doomed)}
    totals.update({f"{cache / name}": _size(cache / name) for name in ("sources", "ccache") if (cache / name).exists()})
    return lines + [f"{name:44} {size / 2**20:8.1f} MB" for name, size in totals.items()]
