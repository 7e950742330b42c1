"""The table of the playbook `releases`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Any

from ..output.builds import Build
from ..output.folder import distribution_name
from ..output.history import History, standings
from . import text
from .past import Past

_HEADING = ["VERSION", "RELEASE", "COMMIT", "BUILT", "PASSED ON", "FAILED ON", "LIVE ON"]
_HEADING_OF_RUNS = ["WHEN", "WHO", "FROM COMMIT", "ACTION", "TO", "BOARDS"]


def listing(builds: Mapping[str, list[Build]], histories: list[History], seen: Collection[str]) -> str:
    """`builds` is by STACK-TARGET. `seen` has the boards that have just answered."""
    fared = standings(histories)
    rows = {name: {build.release: _described(build) for build in own} for name, own in builds.items()}
    live_on = defaultdict(list)
    for history in histories:
        for stack, live in history.live.items():
            live_on[live.release].append(history.name if history.name in seen else f"{history.name}*")
            own = rows.setdefault(distribution_name(stack, history.target), {})
            own.setdefault(live.release, [live.version, live.release, "", "not kept here"])

    blocks = []
    for name, own in rows.items():
        cells = [_HEADING]
        for release, described in own.items():
            boards = (fared[release].passed, fared[release].failed, live_on[release])
            cells.append([cell or "-" for cell in (*described, *(text.some(names, 6) for names in boards))])
        blocks.append("\n".join([name, *text.aligned(cells)]))
    if any(history.live and history.name not in seen for history in histories):
        blocks.append("* When it was last seen.")
    if runs := _last_runs(histories):
        blocks.append("\n".join(["The last changes", *text.aligned([_HEADING_OF_RUNS, *runs])]))
    return str(text.printable("\n\n".join(blocks))) or "There are no builds. Run the build playbook."


def _described(build: Build) -> list[str]:
    record = build.record
    commit = _commit(record.commit, is_dirty=record.dirty) if record else ""
    return [text.some(build.versions, 3), build.release, commit, text.moment(build.built)]


def _commit(commit: str, *, is_dirty: bool) -> str:
    return f"{commit[:12]} (dirty)" if is_dirty else commit[:12]


def _last_runs(histories: list[History]) -> list[list[str]]:
    """A row for each of the last runs that set out to change a board, the newest first."""
    past = Past()
    for history in histories:
        past.add_runs(history)
    return list(map(_run_described, past.runs()))


def _run_described(run: dict[str, Any]) -> list[str]:
    goals = [f"{stack} {version}" for stack, versions in run["versions"].items() for version in versions]
    cells = [
        text.moment(run["started"]),
        run["by"],
        _commit(run["commit"], is_dirty=run["dirty"]),
        run["action"],
        text.some(sorted(goals), 3),
        ", ".join(f"{number:,} {text.words(ending)}" for ending, number in run["totals"].items()),
    ]
    return [cell or "-" for cell in cells]
