"""The ways to run a model on a kind of board, the fastest first."""

from __future__ import annotations

import statistics
from collections import defaultdict
from dataclasses import dataclass

from ...module_utils.verdicts import Verdict
from ..manifest import HALF
from ..output.results import ACCEPTABLE
from ..output.trials import BoardTrials, Trial
from . import text


@dataclass(frozen=True)
class RankingRow:
    """One way to run a model, on all the boards of a kind."""

    stack: str
    backend: str
    threads: int
    median_ms: float | None  # the median of the boards' medians; None if it failed on any
    peak_mb: float | None
    celsius: float | None  # of the hottest
    throttled: bool | None
    remark: str
    largest_error: float | None = None  # on any of the boards
    accuracy: float | None = None  # the lowest
    passed: bool = False  # on every board. A run that the judge cannot decide is ranked, but has not passed


@dataclass(frozen=True)
class Ranking:
    model: str
    kind: str
    emulated: bool
    boards: list[str]
    places: list[RankingRow]  # the fastest first

    @property
    def title(self) -> str:
        return f"{self.model} on {text.mark_emulated(self.kind, self.emulated)}: {text.some(self.boards)}"

    @property
    def scale(self) -> float:
        return max(place.median_ms or 0 for place in self.places) or 1

    @property
    def winner(self) -> RankingRow | None:
        """Half precision wins only if the same backend has passed in floats."""
        passed = [place for place in self.places if place.passed]
        ways = {(place.stack, place.backend) for place in passed}
        return next((place for place in passed if (place.stack, place.backend.removesuffix(HALF)) in ways), None)

    def cells(self) -> list[dict[str, str]]:
        return [_cells(rank, place, self.places[0]) for rank, place in enumerate(self.places, 1)]


def rankings(boards: list[BoardTrials]) -> list[Ranking]:
    trials: dict[tuple[str, str, bool], dict[object, list[Trial]]] = defaultdict(lambda: defaultdict(list))
    names: dict[tuple[str, str, bool], dict[str, None]] = defaultdict(dict)
    for board in boards:
        for trial in board.trials:
            key = (trial.result.name, board.kind, board.emulated)
            trials[key][trial.stack, trial.result.backend, trial.result.threads].append(trial)
            names[key][board.name] = None
    found = []
    for key, ways in sorted(trials.items()):
        places = [_place(each, len(names[key])) for each in ways.values()]
        places.sort(key=lambda place: (place.median_ms is None, place.median_ms))
        found.append(Ranking(*key, list(names[key]), places))
    return found


def _place(trials: list[Trial], boards: int) -> RankingRow:
    results = [trial.result for trial in trials]
    first, bad = results[0], [result for result in results if result.verdict not in ACCEPTABLE]
    known = [trial.throttled for trial in trials if trial.throttled is not None]
    delegated = f"{first.delegated} of {first.operators} operators delegated" if first.operators else ""
    doubt = next((result.reason for result in results if result.reason), "")
    return RankingRow(
        stack=trials[0].stack,
        backend=first.backend,
        threads=first.threads,
        median_ms=None if bad else statistics.median(result.median_ms or 0 for result in results),
        peak_mb=None if bad else max(result.peak_mb or 0 for result in results),
        celsius=max((trial.celsius for trial in trials if trial.celsius is not None), default=None),
        throttled=any(known) if known else None,
        remark=f"{bad[0].verdict}: {bad[0].reason}" if bad else "; ".join(filter(None, [delegated, doubt])),
        largest_error=max((each.largest_error for each in results if each.largest_error is not None), default=None),
        accuracy=min((each.accuracy for each in results if each.accuracy is not None), default=None),
        passed=[result.verdict for result in results] == [Verdict.PASSED] * boards,
    )


def _cells(rank: int, place: RankingRow, best: RankingRow) -> dict[str, str]:
    return {
        "RANK": "-" if place.median_ms is None else str(rank),
        "STACK": place.stack,
        "BACKEND": place.backend,
        "THREADS": str(place.threads or 1),
        "MEDIAN": text.latency(place.median_ms, False),
        "VS BEST": f"{place.median_ms / best.median_ms:.2f}x" if place.median_ms and best.median_ms else "-",
        "ERROR": "-" if place.largest_error is None else f"{place.largest_error:.2g}",
        "ACCURACY": "" if place.accuracy is None else f"{place.accuracy:.1%}",
        "MEMORY": "-" if place.peak_mb is None else f"{place.peak_mb:,.1f} MB",
        "TEMPERATURE": "" if place.celsius is None else f"{place.celsius:.0f} C",
        "THROTTLED": {None: "", True: "yes", False: "no"}[place.throttled],
        "REMARK": place.remark,
    }
