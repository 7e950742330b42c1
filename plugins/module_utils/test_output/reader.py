"""What the readers of all runners share."""

from __future__ import annotations

import abc
from collections import Counter
from typing import Callable, Dict, NamedTuple, Optional

MOST_FAILURES = 10_000  # more are counted, and not listed
MOST_NAME_TEXT = 1_000_000  # nor are more once their names fill this many characters
LONGEST_MESSAGE = 2000
FULL_MESSAGES = 500  # the failures after these keep only the start of their message
SHORT_MESSAGE = 200
OUTSIDE = "(outside any test)"
UNFINISHED = "The run ended during this test."

Counts = Dict[str, Optional[int]]


class Outcome(NamedTuple):
    """How one test ended."""

    name: str
    verdict: str  # passed, failed, crashed, skipped or incomplete
    message: str = ""


Listener = Callable[[Outcome], None]


def counts(passed: int | None, failed: int | None, skipped: int | None, not_run: int | None) -> Counts:
    return {"passed": passed, "failed": failed, "skipped": skipped, "not_run": not_run}


class Reader(abc.ABC):
    """Follows one runner's output, line by line.

    Tests may print anything, the output of a whole inner run too. So while the log shows that a test
    is running, a reader heeds only the lines about that test.
    """

    runner = ""

    def __init__(self) -> None:
        self.started = False  # the runner's opening line was seen
        self.summary: bool | None = None  # whether the summary that ends the log reports success
        self.failed_before = False  # an earlier run in the same log reported a failure
        self.stopped_before = False  # an earlier run in the same log had no summary
        self.signalled = False
        self.no_tests = False  # the runner said that it had nothing to run
        self.running = ""
        self.nested = False  # the running test has begun to print a run of its own
        self.namesake = False  # in the nested run, a test of the same name is running
        self.message = ""
        self.seen: Counter[str] = Counter()
        self.failures: list[dict[str, str]] = []
        self.name_room = MOST_NAME_TEXT
        self.listener: Listener | None = None

    @abc.abstractmethod
    def feed(self, line: str) -> bool:
        """Take in a line, and say whether it was the runner's own."""

    @abc.abstractmethod
    def finish(self) -> Counts:
        """Take in the end of the log."""

    @property
    def failed(self) -> int:
        return self.seen["failed"] + self.seen["crashed"] + self.seen["incomplete"]

    def begin_run(self) -> bool:
        """Take in an opening line, and say whether it opens a run rather than being a test's output."""
        if self.running:
            self.nested = True
            return False
        if self.summary is False:
            self.failed_before = True
        if self.started and self.summary is None:
            self.stopped_before = True
        self.started, self.summary = True, None
        return True

    def begins_test(self, name: str) -> bool:
        """Whether a line that says so starts a test. One may seem to be running if a long log lost its middle."""
        self.namesake = self.nested and name == self.running
        return not self.nested

    def ends_test(self, name: str) -> bool:
        """Whether a line that says so ends the running test."""
        namesake, self.namesake = self.namesake, self.namesake and name != self.running
        return name == self.running and not namesake

    def note(self, line: str) -> None:
        if len(self.message) < LONGEST_MESSAGE:
            self.message += line + "\n"

    def record(self, name: str, verdict: str) -> None:
        """End a test, with what has been noted as its message."""
        message, self.message, self.running, self.nested = self.message.strip(), "", "", False
        if name != OUTSIDE:
            self.seen[verdict] += 1
        if verdict not in ("passed", "skipped") and len(self.failures) < MOST_FAILURES and self.name_room > 0:
            self.name_room -= len(name)
            limit = LONGEST_MESSAGE if len(self.failures) < FULL_MESSAGES else SHORT_MESSAGE
            self.failures.append({"name": name, "message": message[:limit]})
        if self.listener:
            self.listener(Outcome(name, verdict, message[:LONGEST_MESSAGE]))

    def record_unfinished(self, name: str) -> None:
        self.message = f"{UNFINISHED}\n{self.message}"
        self.record(name, "incomplete")
