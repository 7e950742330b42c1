"""The line in which a model runner says what it found. All of it is untrusted."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from ...module_utils.errors import printable

T = TypeVar("T")

MARK = b"crossfleet-model: "
MOST_BYTES = 1 << 20
MOST_CHARACTERS = 200
LARGEST = 1e40  # above the distance between any two float32 values
_LATER_COUNTS = ("misranked", "unlike", "delegated", "operators", "undecided")


@dataclass(frozen=True)
class Measured:
    backend: str  # the one that really ran
    largest_error: float
    wrong: int
    not_finite: int
    microseconds: list[float]
    peak_kb: float
    # The runner of 1.0.0 says none of these.
    misranked: int = 0
    unlike: int = 0
    cosine_distance: float = 0
    delegated: int = 0
    operators: int = 0
    undecided: int = 0  # nor does that of 1.1.0 say this


@dataclass(frozen=True)
class Scored:
    accuracy: float


@dataclass(frozen=True)
class Unsupported:
    operators: str


@dataclass(frozen=True)
class Fault:
    reason: str


def read_line(log: bytes, runs: int) -> Measured | Unsupported | Fault:
    return _read(log, lambda value: _measured(value, runs))


def read_score(log: bytes) -> Scored | Unsupported | Fault:
    return _read(log, _scored)


def _read(log: bytes, convert: Callable[[dict[str, Any]], T]) -> T | Unsupported | Fault:
    """What the last such line says. It may follow a message that the runtime did not end."""
    last = log.rfind(MARK)
    if last < 0:
        return Fault("The runner printed no result")
    line = log[log.rfind(b"\n", 0, last) + 1 :].partition(b"\n")[0].partition(MARK)[2]
    try:
        return _parse(line, convert)
    except (ValueError, RecursionError) as error:
        return Fault(f"The runner's result is malformed: {error}")


def number(value: Any, name: str) -> float:
    if type(value) not in (int, float) or not 0 <= value <= LARGEST:
        raise ValueError(f"{name} is not a number from 0 to {LARGEST:g}")
    return float(value)


def _parse(line: bytes, convert: Callable[[dict[str, Any]], T]) -> T | Unsupported | Fault:
    if len(line) > MOST_BYTES:
        raise ValueError(f"it has more than {MOST_BYTES:,} bytes")
    value = json.loads(line.decode(errors="replace"))
    if not isinstance(value, dict):
        raise ValueError("it is not an object")
    if "error" in value:
        return Fault(f"The runner failed: {_text(value['error'], 'error')}")
    if "unsupported" in value:
        return Unsupported(_text(value["unsupported"], "unsupported"))
    return convert(value)


def _scored(value: dict[str, Any]) -> Scored:
    right, samples = _count(value.get("right"), "right"), _count(value.get("samples"), "samples")
    if not samples or right > samples:
        raise ValueError(f"{right} of {samples} is no share")
    return Scored(right / samples)


def _measured(value: dict[str, Any], runs: int) -> Measured:
    timings = value.get("microseconds")
    if not isinstance(timings, list) or not timings or len(timings) != runs:
        raise ValueError(f"microseconds is not a list of {runs} timings")
    return Measured(
        _text(value.get("backend"), "backend"),
        number(value.get("largest_error"), "largest_error"),
        _count(value.get("wrong"), "wrong"),
        _count(value.get("not_finite"), "not_finite"),
        [number(timing, "a timing") for timing in timings],
        number(value.get("peak_kb"), "peak_kb"),
        cosine_distance=number(value.get("cosine_distance", 0), "cosine_distance"),
        **{name: _count(value.get(name, 0), name) for name in _LATER_COUNTS},
    )


def _count(value: Any, name: str) -> int:
    if not isinstance(value, int):
        raise ValueError(f"{name} is not a whole number")
    return int(number(value, name))


def _text(value: Any, name: str) -> str:
    if not isinstance(value, str) or not value.strip():
        raise ValueError(f"{name} has no text")
    return printable(value[:MOST_CHARACTERS])
