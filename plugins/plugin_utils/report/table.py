"""The table at the end of a run."""

from __future__ import annotations

import textwrap
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from ..output.results import ACCEPTABLE, AWAITED
from . import measurements, text, versions
from .model import Report

MOST_ROWS = 50
MOST_CAUSES = 10
MOST_FAILURES = 10
MOST_MODELS = 20
MOST_ALIKE = 5
TEXT_WIDTH = 116
_PLACES = (
    "BOARD",
    "STATUS",
    "checks",
    "VERSION",
    "LIVE",
    "BEHIND",
    "AHEAD",
    "SERVICE",
    "PREVIOUS",
    "DRIFT",
    "RESCUED",
    "SENT",
    "TIME",
    "LAST HEARD",
)


def table(report: Report) -> str:
    boards = report["boards"]
    names = list(boards)
    if len(names) > MOST_ROWS:
        names = sorted(names, key=lambda name: text.urgency(boards[name]["status"]))[:MOST_ROWS]
    shown = {name: boards[name] for name in names}
    blocks = [
        *_tables(shown),
        _versions(report),
        _awaited(boards),
        _notes(report, shown),
        *_models(boards),
    ]
    return _joined(blocks)


def failures(report: Report, logs: Mapping[str, Path]) -> str:
    """The text that tells each cause of failure once.

    `logs` has a file for each failed board that has printed something.
    """
    return _joined([*_problems(report), *_causes(report, logs)])


def _joined(blocks: list[list[str]]) -> str:
    return "\n\n".join("\n".join(block) for block in blocks if block)


def _tables(boards: dict[str, Any]) -> Iterator[list[str]]:
    """A table for each stack, since stacks differ in their checks. The first also has the boards with no stack."""
    stacks = list(dict.fromkeys(stack for board in boards.values() for stack in board["stacks"])) or [""]
    for stack in stacks:
        rows = [
            _row(name, board, stack)
            for name, board in boards.items()
            if stack in board["stacks"] or (stack == stacks[0] and not board["stacks"])
        ]
        columns = list(dict.fromkeys(column for row in rows for column in row))
        columns.sort(key=lambda column: _PLACES.index(column if column in _PLACES else "checks"))
        lines = _within_the_width(rows, columns)
        yield [f"Stack {text.one_line(stack)}", *lines] if stack else lines


def _within_the_width(rows: list[dict[str, str]], columns: list[str]) -> list[str]:
    """If the table is too wide, the checks get a part of their own."""
    checks = [column for column in columns if column not in _PLACES]
    if not checks or text.fits(_cells(rows, columns)):
        return text.in_parts(_cells(rows, columns))
    others = [column for column in columns if column in _PLACES]
    return [*text.in_parts(_cells(rows, others)), "", *text.in_parts(_merged(_cells(rows, ["BOARD", *checks])))]


def _merged(cells: list[list[str]]) -> list[list[str]]:
    """If many boards have the commonest cells, a last row stands for them. Every other board is named."""
    commonest, count = Counter(tuple(rest) for _, *rest in cells).most_common(1)[0]
    if count <= MOST_ALIKE:
        return cells
    named = [row for row in cells if tuple(row[1:]) != commonest]
    return [*named, ["the rest" if named[1:] else "all of these", *commonest]]


def _cells(rows: list[dict[str, str]], columns: list[str]) -> list[list[str]]:
    return [columns, *([row.get(column, "-") for column in columns] for row in rows)]


def _versions(report: Report) -> list[str]:
    """The versions on all the boards, including those that the table has no room for."""
    boards = report["boards"]
    lines = [f"{stack}: {versions.summary(counts)}" for stack, counts in report["versions"].items() if len(boards) > 1]
    if behind := [name for name, board in boards.items() if board["behind"]]:
        lines.append(f"Behind: {text.some(behind, 20)}")
    if ahead := [name for name, board in boards.items() if board["ahead"]]:
        lines.append(f"Ahead: {text.some(ahead, 20)}")
    unlisted: dict[str, list[str]] = {}
    for name, board in boards.items():
        for stack in board["unlisted"]:
            unlisted.setdefault(stack, []).append(name)
    for stack, names in unlisted.items():
        lines.append(
            f"{text.some(names)}: {stack} is live, and the inventory does not name it. See the playbook remove."
        )
    return list(map(text.one_line, lines))


def _awaited(boards: dict[str, Any]) -> list[str]:
    """Why boards are pending or absent. They are no failures, so nothing below the table tells of them."""
    groups: dict[str, list[str]] = {}
    for name, board in boards.items():
        if board["status"] in AWAITED:
            groups.setdefault(f"{board['status']}. {board['reason']}".strip(), []).append(name)
    commonest = sorted(groups, key=lambda reason: -len(groups[reason]))
    lines = [text.one_line(f"{text.some(groups[reason])}: {reason}")[:1000] for reason in commonest[:MOST_CAUSES]]
    if rest := [name for reason in commonest[MOST_CAUSES:] for name in groups[reason]]:
        lines.append(text.one_line(f"{text.some(rest)}: pending or absent too. The reports say why."))
    return lines


def _models(boards: dict[str, Any]) -> Iterator[list[str]]:
    """A table for each check."""
    rows = list(measurements.rows(boards))
    shown = measurements.highlights(rows)[:MOST_MODELS]
    for where in dict.fromkeys(row["where"] for row in shown):
        own = [row for row in shown if row["where"] == where]
        entries = [_model_cells(row) for row in own]
        columns = [name for name in entries[0] if any(entry[name] for entry in entries)]
        cells = [columns, *([entry[name] or "-" for name in columns] for entry in entries)]
        remark = " (of the known-answer pack, the slowest)" if any(row["optional"] for row in own) else ""
        yield [text.one_line(f"Models of {where}{remark}"), *text.in_parts(cells, repeated=columns.index("VERDICT"))]
    if len(rows) > len(shown):
        yield [f"{text.plural(len(rows) - len(shown), 'more run')} in the reports."]


def _model_cells(row: measurements.Row) -> dict[str, str]:
    return {
        "BOARD": text.mark_emulated(row["board"], row["emulated"]),
        "MODEL": "" if row["where"].endswith(f"model_{row['name']}") else row["name"][:40],
        "BACKEND": row["backend"][:20],
        "THREADS": str(row["threads"] or ""),
        "VERDICT": row["verdict"],
        **dict(zip(("ERROR", "MEDIAN", "P95", "MEMORY"), text.figures(row, False), strict=True)),
        "VS LIVE": text.percent(measurements.change(row)),
        "DELEGATED": text.delegated(row),
        "ACCURACY": text.accuracy(row),
    }


def _row(name: str, board: dict[str, Any], stack_name: str) -> dict[str, str]:
    row = {"BOARD": text.mark_emulated(name, board["emulated"]), "STATUS": board["status"]}
    if stack := board["stacks"].get(stack_name):
        row["LIVE"] = stack["live"] or "none"
        has_own_version = stack["wanted_version"] not in ("", stack["live_version"])
        wanted = stack["wanted_version"] if has_own_version else stack["wanted"]
        optional = {
            "VERSION": stack["live_version"],
            "BEHIND": f"wants {wanted}" if stack["behind"] else "",
            "AHEAD": f"ahead of {wanted}" if stack["ahead"] else "",
            "SERVICE": stack["service"],
            "PREVIOUS": "" if stack["checks"] else stack["previous"],
            "DRIFT": text.plural(len(stack["drift"]), "file") if stack["drift"] else "",
            "RESCUED": text.size(stack["rescued_bytes"]) if stack["rescued_bytes"] else "",
            "SENT": text.size(stack["bytes_sent"]) if stack["bytes_sent"] else "",
        }
        row |= {column: value for column, value in optional.items() if value}
        row |= {f"check {own}" if own in _PLACES else own: _cell(check) for own, check in stack["checks"].items()}
    if board["seconds"]:
        row["TIME"] = text.duration(sum(board["seconds"].values()))
    if board["is_from_a_report"]:
        row["LAST HEARD"] = text.moment(board["last_seen"])
    return row


def _cell(check: dict[str, Any]) -> str:
    counts = text.tests(check["counts"])
    shown = counts if check["verdict"] == "passed" else ": ".join(filter(None, (check["verdict"], counts)))
    return str(shown or check["verdict"]) + ("*" if check["cached"] else "")


def _notes(report: Report, shown: dict[str, Any]) -> list[str]:
    notes = []
    remarks: dict[str, list[str]] = {}
    cached = False
    for name, board in shown.items():
        for note in board["notes"]:
            remarks.setdefault(note, []).append(name)
        for stack_name, stack in board["stacks"].items():
            if stack["release"] and stack["release"] != stack["live"]:
                version = f" ({stack['version']})" if stack["version"] else ""
                remarks.setdefault(f"{stack_name} {stack['release']}{version} is not live", []).append(name)
            if stack["drift"]:
                remarks.setdefault(f"{stack_name} has drifted: {text.some(stack['drift'], 10)}", []).append(name)
            if stack["rescued_bytes"]:
                remarks.setdefault(f"~/crossfleet/{stack_name}/rescued has files for you to look at", []).append(name)
            for check_name, check in stack["checks"].items():
                cached |= check["cached"]
                if check["reason"] and check["verdict"] in ACCEPTABLE:
                    remarks.setdefault(f"{check_name} {check['verdict']}: {check['reason']}", []).append(name)
    if cached:
        notes.append("* Not run again, since nothing that the check uses has changed.")
    notes += [text.one_line(f"{text.some(names)}: {remark}")[:1000] for remark, names in remarks.items()]
    if left_out := len(report["boards"]) - len(shown):
        notes.append(f"{text.plural(left_out, 'more board')} in the reports.")
    runs = report["runs"]
    if len(runs) > 1:
        first, last = (text.moment(runs[index]["started"]) for index in (0, -1))
        notes.append(f"Merged from {len(runs)} runs. The first started {first}, and the last {last}.")
    if unfinished := sum(not run["finished"] for run in runs):
        notes.append(f"{text.plural(unfinished, 'run')} did not reach the end.")
    return notes


def _problems(report: Report) -> Iterator[list[str]]:
    for problem in report["problems"]:
        lines = [f"{text.one_line(problem['step'])} failed:", *_indented(f"{problem['message']}\n{problem['log']}", 40)]
        if problem["diagnosis"]:
            likeliest = problem["diagnosis"][0]
            if likeliest["remedy"] not in problem["message"] + problem["log"]:
                lines += _advice(likeliest)
        yield lines


def _causes(report: Report, logs: Mapping[str, Path]) -> Iterator[list[str]]:
    for group in report["causes"][:MOST_CAUSES]:
        lines = [
            text.one_line(f"{text.some(group['boards'])}: {text.some(group['where'])}"),
            *_indented(group["example"]),
        ]
        first = group["boards"][0]
        log = [f"  Log: {logs[first]}"] if first in logs else []
        yield lines + list(_evidence(report["boards"][first], group)) + _advice(group) + log
    if len(report["causes"]) > MOST_CAUSES:
        yield [f"{text.plural(len(report['causes']) - MOST_CAUSES, 'more cause')} in the reports."]


def _evidence(board: dict[str, Any], group: dict[str, Any]) -> Iterator[str]:
    """The first line about each failed test, or else the end of the log."""
    stack, _, name = group["where"][0].partition("/")
    failed = board["stacks"].get(stack, {}).get("checks", {}).get(name, board)
    lines = [f"{f['name']}: {f['message'].partition(chr(10))[0]}" for f in failed.get("failures", [])[:MOST_FAILURES]]
    for line in lines or failed["log"].strip().splitlines()[-5:]:
        if line not in group["example"]:
            yield f"  | {text.one_line(line)[:300]}"


def _advice(found: dict[str, Any]) -> list[str]:
    return _indented(f"Cause: {found['cause']}\nRemedy: {found['remedy']}") if found["kind"] else []


def _indented(message: str, most: int = 12) -> list[str]:
    lines = (line[:2000] for line in message.splitlines()[:most])
    wrapper = textwrap.TextWrapper(TEXT_WIDTH, "  ", "    ", break_long_words=False, break_on_hyphens=False)
    return [piece for line in lines for piece in wrapper.wrap(line)]
