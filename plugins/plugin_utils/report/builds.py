"""The table of the playbook `releases`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Mapping

from ..output.builds import Build
from ..output.history import History, standings
from . import text

_HEADING = ["VERSION", "RELEASE", "COMMIT", "BUILT", "PASSED ON", "FAILED ON", "LIVE ON"]


def listing(builds: Mapping[str, list[Build]], histories: list[History], seen: Collection[str]) -> str:
    """`builds` is by STACK-TARGET. `seen` has the boards that have just answered."""
    fared = standings(histories)
    rows = {name: {build.release: _described(build) for build in own} for name, own in builds.items()}
    live_on = defaultdict(list)
    for history in histories:
        for stack, live in history.live.items():
            live_on[live.release].append(history.name if history.name in seen else f"{history.name}*")
            own = rows.setdefault(f"{stack}-{history.target}", {})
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
    return str(text.printable("\n\n".join(blocks))) or "There are no builds. Run the build playbook."


def _described(build: Build) -> list[str]:
    record = build.record
    commit = record.commit[:12] if record else ""
    if record and record.dirty:
        commit += " (dirty)"
    return [text.some(build.versions, 3), build.release, commit, text.moment(build.built)]
