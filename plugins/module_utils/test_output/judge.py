"""The verdict on a run of Boost.Test, doctest or GoogleTest."""

from __future__ import annotations

import re
import signal
from collections import deque
from dataclasses import dataclass
from typing import BinaryIO

from .boost import BoostReader
from .doctest import DoctestReader
from .gtest import GoogleTestReader
from .lines import read_lines
from .reader import Counts, Listener, Reader, counts

READERS = (BoostReader, DoctestReader, GoogleTestReader)
_RC_OF_TIMEOUT = 124  # as timeout(1) exits
# What a shell, the C library, an emulator or a sanitizer says as a program dies. A pipe hides the exit code.
_LAST_WORDS = re.compile(
    r"^(?:\S+: (?:line )?\d+: +\d+ )?(?:Segmentation fault|Aborted|Illegal instruction|Bus error|Killed)(?:$| {2}| \()"
    r"|^qemu: uncaught target signal|^terminate called |^corrupted (?:double-linked|size)|^double free or corruption"
    r"|^(?:free|malloc|munmap_chunk)\(\): |^\*\*\* stack smashing detected|Sanitizer: ?(?:SEGV|DEADLYSIGNAL)"
)


@dataclass
class Judgement:
    verdict: str
    counts: Counts
    failures: list[dict[str, str]]
    runner: str
    reason: str


def judge(
    stream: BinaryIO, rc: int, timed_out: bool = False, runner: str = "", listener: Listener | None = None
) -> Judgement:
    """Read a log to its end. If the `runner` is known, a `listener` can hear how each test ended."""
    readers: list[Reader] = [kind() for kind in READERS if runner in ("", kind.runner)]
    for candidate in readers:
        candidate.listener = listener
    reader, last_lines = _follow(stream, readers)
    found = reader.finish() if reader else counts(None, None, None, None)
    death = _signal_name(rc) or next((line[:200] for line in last_lines if _LAST_WORDS.search(line)), "")
    verdict, reason = _decide(reader, found, rc, timed_out or rc == _RC_OF_TIMEOUT, death)
    if not reader:
        return Judgement(verdict, found, [], "", reason)
    # Errors in a run that passed are those that the suite itself declares as expected.
    return Judgement(verdict, found, [] if verdict == "passed" else reader.failures, reader.runner, reason)


def failed_reason(number: int | None, failures: list[dict[str, str]]) -> str:
    """Sum up the failures, as in "4 tests failed: A, B, C and 1 more"."""
    names = [failure["name"] for failure in failures[:3]]
    more = f" and {number - len(names)} more" if number and number > len(names) else ""
    tests = "test" if number == 1 else "tests"
    what = f"{number} {tests} failed" if number else "The runner reports a failure"
    return f"{what}: {', '.join(names)}{more}" if names else what


def _follow(stream: BinaryIO, readers: list[Reader]) -> tuple[Reader | None, deque[str]]:
    """Feed the log to the readers. Return the one whose log it is, and what came after the runner's last line.

    The first opening line settles whose log it is. Quiet runs have none, and then the last word does.
    """
    chosen = None
    last_lines: deque[str] = deque(maxlen=100)
    for line in read_lines(stream):
        last_lines.append(line)
        for reader in readers:
            if reader.feed(line):
                last_lines.clear()
                if reader.started:
                    chosen, readers = reader, [reader]
                    break
                if chosen is None or chosen.summary is None or reader.summary is not None:
                    chosen = reader
    return chosen, last_lines


def _decide(reader: Reader | None, found: Counts, rc: int, timed_out: bool, death: str) -> tuple[str, str]:
    last = reader.failures[-1]["name"] if reader and reader.failures else ""
    during = f" in {last}" if reader and reader.seen["incomplete"] else ""
    if timed_out:
        return "incomplete", f"The run timed out{during}"
    if reader and reader.signalled:
        return "crashed", f"A test crashed. {failed_reason(found['failed'], reader.failures)}"
    if death:
        when = " after its summary" if reader and reader.summary is not None else during
        return "crashed", f"The run crashed{when}: {death}"
    if reader is None:
        reason = f"The log holds no console output of Boost.Test, doctest or GoogleTest (exit code {rc})"
        return "incomplete" if rc else "empty", reason
    if reader.no_tests and reader.summary is None:
        return "empty", "No test ran"
    if reader.summary is None:
        return "incomplete", f"The run stopped{during or ' before its summary'} (exit code {rc})"
    if not reader.summary or reader.failed_before:
        return "failed", failed_reason(found["failed"], reader.failures)
    if reader.stopped_before:
        return "incomplete", "An earlier run in the log stopped before its summary"
    if found["passed"] == 0:
        return "empty", "No test ran"
    if rc:
        return "failed", f"The summary reports success, but the exit code is {rc}"
    return "passed", ""


def _signal_name(rc: int) -> str:
    """Shells report a signal as 128 plus its number, and Python as its number negated."""
    number = -rc if rc < 0 else rc - 128
    if not 0 < number < signal.NSIG:
        return ""
    return f"signal {number} ({signal.strsignal(number)})"
