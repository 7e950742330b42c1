"""The models' figures, chosen and grouped so that a view of them stays short on any fleet."""

from __future__ import annotations

import functools
import statistics
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from .text import label

ROWS_IN_ALL = 2000
ROWS_PER_MODEL_AT_LEAST = 5

Row = dict[str, Any]  # an entry of a check's `models`, with its `board` and `where`


@dataclass(frozen=True)
class Series:
    """One model and backend, on all the boards that have it."""

    label: str
    rows: list[Row]  # those that need attention first
    shown: int

    @property
    def medians(self) -> list[float]:
        return [row["median_ms"] for row in self.rows if row["median_ms"] is not None]

    @property
    def median(self) -> float | None:
        return _median(self.medians)

    @property
    def live_median(self) -> float | None:
        return _median([row["live"]["median_ms"] for row in self.rows if row["live"]])

    @property
    def change(self) -> float | None:
        """Each board is compared with itself, since some may have no live figures."""
        return _median([found for row in self.rows if (found := change(row)) is not None])

    @property
    def not_passed(self) -> list[Row]:
        return [row for row in self.rows if row["verdict"] != "passed"]


@dataclass(frozen=True)
class Chart:
    where: str
    optional: bool
    emulated: bool
    series: list[Series]

    @functools.cached_property
    def scale(self) -> float:
        return max(value for series in self.series for value in (*series.medians, series.live_median or 0)) or 1


def change(row: Row) -> float | None:
    """By what fraction the median latency is above the live release's."""
    before = row["live"] and row["live"]["median_ms"]
    return row["median_ms"] / before - 1 if before and row["median_ms"] is not None else None


def rows(boards: dict[str, Any]) -> Iterator[Row]:
    for name, board in boards.items():
        for stack_name, stack in board["stacks"].items():
            for check_name, check in stack["checks"].items():
                yield from (
                    {**model, "board": name, "where": f"{stack_name}/{check_name}"} for model in check["models"]
                )


def highlights(all_rows: list[Row]) -> list[Row]:
    """The user's models, those that did not pass first, and then the pack's slowest on each board and backend."""
    slowest: dict[tuple[str, ...], Row] = {}
    for row in all_rows:
        if row["optional"] and row["median_ms"] is not None:
            key = (row["board"], row["where"], row["backend"])
            slowest[key] = max(slowest.get(key, row), row, key=lambda each: each["median_ms"])
    own = sorted((row for row in all_rows if not row["optional"]), key=lambda row: row["verdict"] == "passed")
    return [*own, *slowest.values()]


def charts(boards: dict[str, Any]) -> list[Chart]:
    """The user's models come before the pack. Emulated boards are apart, as their times say nothing of real ones."""
    groups: dict[tuple[bool, bool, str], dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for row in rows(boards):
        groups[row["optional"], row["emulated"], row["where"]][label(row)].append(row)
    shown = max(ROWS_PER_MODEL_AT_LEAST, ROWS_IN_ALL // max(1, sum(map(len, groups.values()))))
    return [
        Chart(where, optional, emulated, [Series(name, _ranked(found), shown) for name, found in group.items()])
        for (optional, emulated, where), group in sorted(groups.items())
    ]


def _ranked(found: list[Row]) -> list[Row]:
    return sorted(found, key=lambda row: (row["verdict"] == "passed", -(row["median_ms"] or 0)))


def _median(values: list[float]) -> float | None:
    return statistics.median(values) if values else None
