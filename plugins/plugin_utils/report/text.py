"""Figures and untrusted text, as every report shows them."""

from __future__ import annotations

import re
import unicodedata
from datetime import UTC, datetime
from typing import Any

from ...module_utils.test_output.lines import without_colour
from ..output.results import Status, run_label

WIDTH = 80  # of the tables that end a run
# What XML forbids, a terminal obeys, UTF-8 cannot hold, or turns the text around it backwards.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_LESS_URGENT: dict[str, int] = {Status.NOT_REACHED: 1, Status.ABSENT: 2, Status.PENDING: 3, Status.PASSED: 4}


def printable(value: Any) -> Any:
    """A JSON value in whose text each unprintable character shows as its escape."""
    if isinstance(value, str):
        if value.isprintable():  # nearly all are, and this is many times quicker than the pattern
            return value
        return _UNPRINTABLE.sub(lambda m: ascii(m[0])[1:-1], without_colour(value).replace("\r\n", "\n"))
    if isinstance(value, dict):
        return {printable(key): printable(item) for key, item in value.items()}
    return [printable(item) for item in value] if isinstance(value, list) else value


def plural(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def mark_emulated(text: str, emulated: bool) -> str:
    return f"{text} (emulated)" if emulated else text


def some(names: list[str], most: int = 5) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def words(name: str) -> str:
    return name.replace("_", " ")


def duration(seconds: float) -> str:
    if seconds < 100:
        return f"{seconds:.1f} s"
    return f"{seconds / 60:.1f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"


def latency(milliseconds: float | None, emulated: bool) -> str:
    if milliseconds is None:
        return "-"
    number = f"{milliseconds:.3g}" if milliseconds < 100 else f"{milliseconds:,.0f}"
    return mark_emulated(f"{number} ms", emulated)


def percent(change: float | None) -> str:
    return "-" if change is None else f"{change:+z.0%}"


def figures(model: dict[str, Any], emulated: bool) -> list[str]:
    """A model's largest error, median and 95th-percentile latency, and peak memory."""
    if model["median_ms"] is None:
        return ["-"] * 4
    latencies = (latency(model[name], emulated) for name in ("median_ms", "p95_ms"))
    return [f"{model['largest_error']:.3g}", *latencies, f"{model['peak_mb']:,.1f} MB"]


def label(model: dict[str, Any]) -> str:
    return run_label(model["name"], model["backend"], model["threads"])


def delegated(model: dict[str, Any]) -> str:
    return f"{model['delegated']} of {model['operators']}" if model["operators"] else ""


def accuracy(model: dict[str, Any]) -> str:
    own, live = model["accuracy"], model["live_accuracy"]
    if own is None:
        return ""
    return f"{own:.1%}" if live is None else f"{own:.1%} (live: {live:.1%})"


def timestamp(seconds: float) -> str:
    """As report.json has times."""
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds")


def moment(stamp: str) -> str:
    return datetime.fromisoformat(stamp).strftime("%Y-%m-%d %H:%M %Z")


def size(count: int) -> str:
    if count < 1000:
        return f"{count} B"
    return f"{count / 1e3:.1f} kB" if count < 999_950 else f"{count / 1e6:,.1f} MB"


def space(count: int) -> str:
    return size(count) if count < 999_950_000 else f"{count / 1e9:,.1f} GB"


def celsius(degrees: float) -> str:
    return f"{degrees:.0f} °C"


def tests(counts: dict[str, int | None] | None) -> str:
    """Sum up the counts, as in "3,133 passed, 4 skipped"."""
    return ", ".join(f"{number:,} {words(name)}" for name, number in (counts or {}).items() if number)


def headline(report: dict[str, Any]) -> str:
    totals = report["totals"]
    parts = [f"{totals['passed']:,} of {plural(len(report['boards']), 'board')} passed"]
    parts += [f"{number:,} {words(status)}" for status, number in totals.items() if number and status != "passed"]
    steps = list(dict.fromkeys(problem["step"] for problem in report["problems"]))
    return ", ".join(parts) + (f"; {some(steps)} failed" if steps else "")


def urgency(status: str) -> int:
    """For sorting: boards that need attention come first."""
    return _LESS_URGENT.get(status, 0)


def aligned(cells: list[list[str]]) -> list[str]:
    cells = [[one_line(cell) for cell in row] for row in cells]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    return ["  ".join(map(_padded, row, widths)).rstrip() for row in cells]


def _width(value: str) -> int:
    """In a terminal's columns, of which a Chinese character takes two."""
    return len(value) + sum(unicodedata.east_asian_width(character) in "WF" for character in value)


def _padded(value: str, width: int) -> str:
    return value + " " * (width - _width(value))


def fits(cells: list[list[str]]) -> bool:
    return all(_width(line) <= WIDTH for line in aligned(cells))


def in_parts(cells: list[list[str]], repeated: int = 1) -> list[str]:
    """A table that goes on below where it would pass the width. Each part starts with the `repeated` first columns.

    A part leaves out the rows that have nothing in it. No cell is cut, so a very long name can still pass the width.
    """
    end = len(cells[0])
    while end > repeated + 1 and not fits([row[:end] for row in cells]):
        end -= 1
    lines = aligned([row[:end] for row in cells if set(row[repeated:end]) != {"-"}])
    if end == len(cells[0]):
        return lines
    return [*lines, "", *in_parts([row[:repeated] + row[end:] for row in cells], repeated)]


def one_line(value: str) -> str:
    return value.replace("\n", "\\n").replace("\t", " ")
