"""The playbook `benchmark`'s ranking for each model and kind of board: as a table, as a page and as JSON."""

from __future__ import annotations

import dataclasses
from collections import defaultdict
from pathlib import Path

from ...module_utils.files import replacing, write_json
from ..output.folder import OutputFolder
from ..output.results import ACCEPTABLE
from ..output.trials import BoardTrials
from . import text
from .html import templates
from .ranking_rows import rankings

FORMAT = 1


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
    names = defaultdict(list)
    for board in boards:
        for sentence in board.left_out:
            names[sentence].append(board.name)
    return [f"{text.some(each)}: {sentence}" for sentence, each in names.items()]


def write(boards: list[BoardTrials], folder: Path, winners: str = "") -> Path:
    """Return the page's path. `winners` is the inventory that chooses them."""
    output = OutputFolder(folder)
    found = rankings(boards)
    data = {"rankings": list(map(dataclasses.asdict, found)), "boards": list(map(dataclasses.asdict, boards))}
    write_json(output.benchmark_json, text.printable({"format": FORMAT, **data}))
    page = (
        templates()
        .get_template("benchmark.html.j2")
        .render(rankings=found, faults=[*faults(boards), *_left_out(boards)], winners=winners)
    )
    with replacing(output.benchmark_winners) as scratch:
        scratch.write_text(winners, encoding="utf-8")
    with replacing(output.benchmark_html) as scratch:
        scratch.write_text(text.printable(page), encoding="utf-8")
    return output.benchmark_html
