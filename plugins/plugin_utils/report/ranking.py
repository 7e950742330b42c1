"""The playbook `benchmark`'s ranking for each model and kind of board: as a table, as a page and as JSON."""

from __future__ import annotations

import dataclasses
import statistics
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from ...module_utils.files import replacing, write_json
from ..output.folder import OutputFolder
from ..output.results import ACCEPTABLE
from ..output.trials import BoardTrials, Trial
from . import text
from .html import templates

FORMAT = 1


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
    return [
        Ranking(
            *key, list(names[key]), sorted(map(_place, ways.values()), key=lambda p: (p.median_ms is None, p.median_ms))
        )
        for key, ways in sorted(trials.items())
    ]


def faults(boards: list[BoardTrials]) -> list[str]:
    """A backend that lacks an operator is a finding. A board with no answer for a model is a fault."""
    found = [f"{board.name}: {fault}" for board in boards for fault in board.faults]
    found += [f"{board.name}: No runtime was tried." for board in boards if not (board.trials or board.faults)]
    for board in boards:
        passed = {trial.result.name for trial in board.trials if trial.result.verdict in ACCEPTABLE}
        unpassed = sorted({trial.result.name for trial in board.trials} - passed)
        found += [f"{board.name}: {name} passed on no backend. The table says why." for name in unpassed]
    return [text.printable(fault) for fault in found]


def table(boards: list[BoardTrials]) -> str:
    parts = []
    for ranking in rankings(boards):
        rows = ranking.cells()
        columns = [name for name in rows[0] if any(row[name] for row in rows)]
        lines = text.aligned([columns, *([row[name] for name in columns] for row in rows)])
        parts.append("\n".join([text.one_line(ranking.title), *lines]))
    return str(text.printable("\n\n".join([*parts, *_left_out(boards)])))


def _left_out(boards: list[BoardTrials]) -> list[str]:
    return [f"{board.name}: {sentence}" for board in boards for sentence in board.left_out]


def write(boards: list[BoardTrials], folder: Path) -> Path:
    """Return the page's path."""
    output = OutputFolder(folder)
    found = rankings(boards)
    data = {"rankings": list(map(dataclasses.asdict, found)), "boards": list(map(dataclasses.asdict, boards))}
    write_json(output.benchmark_json, text.printable({"format": FORMAT, **data}))
    page = (
        templates()
        .get_template("benchmark.html.j2")
        .render(rankings=found, faults=[*faults(boards), *_left_out(boards)])
    )
    with replacing(output.benchmark_html) as scratch:
        scratch.write_text(text.printable(page), encoding="utf-8")
    return output.benchmark_html


def _place(trials: list[Trial]) -> RankingRow:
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
    )


def _cells(rank: int, place: RankingRow, best: RankingRow) -> dict[str, str]:
    return {
        "RANK": "-" if place.median_ms is None else str(rank),
        "STACK": place.stack,
        "BACKEND": place.backend,
        "THREADS": str(place.threads or 1),
        "MEDIAN": text.latency(place.median_ms, False),
        "VS BEST": f"{place.median_ms / best.median_ms:.2f}x" if place.median_ms and best.median_ms else "-",
        "MEMORY": "-" if place.peak_mb is None else f"{place.peak_mb:,.1f} MB",
        "TEMPERATURE": "" if place.celsius is None else f"{place.celsius:.0f} C",
        "THROTTLED": {None: "", True: "yes", False: "no"}[place.throttled],
        "REMARK": place.remark,
    }
