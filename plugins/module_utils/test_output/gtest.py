"""GoogleTest's console output, full or brief."""

from __future__ import annotations

import re
from collections import Counter

from .reader import OUTSIDE, Counts, Reader, counts

_MARK = re.compile(r"\[(==========|----------| RUN      |       OK |  FAILED  |  SKIPPED |  PASSED  )\] ")
_OPENING = re.compile(r"Running (\d{1,9}) tests? from ")
_CLOSING = re.compile(r"(\d{1,9}) tests? from \d+ test (?:suite|case)s? ran\.")
_TOTAL = re.compile(r"(\d{1,9}) tests?[.,]")
_AFTER_NAME = re.compile(r", where (?:TypeParam|GetParam)| \(\d+ ms\)$")
_DISABLED = re.compile(r"YOU HAVE (\d{1,9}) DISABLED TEST")
_VERDICTS = {"OK": "passed", "FAILED": "failed", "SKIPPED": "skipped", "PASSED": "passed"}


class GoogleTestReader(Reader):
    runner = "gtest"

    def __init__(self) -> None:
        super().__init__()
        self.announced: int | None = None
        self.this_run: int | None = None  # tests announced by the latest opening line
        self.unaccounted: int | None = None  # in a summary: the tests that it has yet to call passed or skipped
        self.failing = False  # in a summary: something has failed
        self.totals: Counter[str] = Counter()
        self.disabled = 0

    def feed(self, line: str) -> bool:
        if "] " in line and (match := _MARK.search(line)):
            mark, rest = match[1].strip(), line[match.end() :]
            return self._in_test(mark, rest) if self.running else self._between_tests(mark, rest)
        if line.endswith(": Failure") or self.message:
            self.note(line)
        elif self.unaccounted is not None and (match := _DISABLED.search(line)):
            self.disabled = int(match[1])
            return True
        return False

    def finish(self) -> Counts:
        if self.running:
            self.record_unfinished(self.running)
        if self.summary is not None:
            failed = self.totals["failed"] or (0 if self.summary else self.failed)  # brief output has no total
            return counts(self.totals["passed"], failed, self.totals["skipped"] + self.disabled, 0)
        if self.announced is None:
            return counts(None, self.failed, None, None)
        not_run = max(0, self.announced - sum(self.seen.values()))
        return counts(self.seen["passed"], self.failed, self.seen["skipped"], not_run)

    def _in_test(self, mark: str, rest: str) -> bool:
        if mark in _VERDICTS and self.ends_test(_name(rest)):
            self.record(self.running, _VERDICTS[mark])
        elif _OPENING.match(rest):
            self.begin_run()
        elif mark == "RUN" and self.begins_test(rest):
            self.running, self.message = rest, ""
        else:
            return False
        return True

    def _between_tests(self, mark: str, rest: str) -> bool:
        if mark == "FAILED" and self.unaccounted is None:  # brief output has no RUN lines
            self.record(_name(rest), "failed")
            return True
        if self.message:
            self.record(OUTSIDE, "failed")
            self.failing = True
        if mark == "RUN":
            self.running, self.unaccounted = rest, None
            self.summary = self.summary and None
        elif match := _OPENING.match(rest):
            self.begin_run()
            self.this_run, self.unaccounted, self.failing = int(match[1]), None, False
            self.announced = (self.announced or 0) + self.this_run
        elif (match := _CLOSING.match(rest)) and self.this_run in (None, int(match[1])):
            self.unaccounted, self.summary = int(match[1]), None
            if not self.started:
                self.totals.clear()
        elif self.unaccounted is not None and mark in _VERDICTS:
            self._in_summary(_VERDICTS[mark], _TOTAL.match(rest), self.unaccounted)
        return True

    def _in_summary(self, verdict: str, total: re.Match[str] | None, unaccounted: int) -> None:
        """A failing run prints PASSED too, so success is when the passed and the skipped are all that ran."""
        if total:
            self.totals[verdict] += int(total[1])
            self.unaccounted = unaccounted - int(total[1])
        if verdict == "failed":
            self.failing = True
        if self.unaccounted == 0 or self.failing or self.failed:
            self.summary = self.unaccounted == 0 and not self.failing


def _name(text: str) -> str:
    return _AFTER_NAME.split(text, maxsplit=1)[0]
