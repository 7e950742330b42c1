"""doctest's console output."""

from __future__ import annotations

import re

from .reader import Counts, Reader, counts

_RULER = "=" * 79
_CASES = re.compile(
    r"\[doctest\] test cases: +\d+ \| +(\d{1,9}) passed \| +(\d{1,9}) failed \|(?: +(\d{1,9}) skipped)?"
)
_DURATION = re.compile(r"\d\.\d{6} s: ")
_VERDICTS = ("Test case exceeded time limit", "Should have failed but didn't", "Didn't fail exactly")
_TOLERATED = "so marking it as not failed"


def full_name(suite: str, case: str) -> str:
    return f"{suite}/{case.strip()}" if suite else case.strip()


class DoctestReader(Reader):
    """doctest prints a heading only when it has something to say of a test, and again for each subcase."""

    runner = "doctest"

    def __init__(self) -> None:
        super().__init__()
        self.heading: list[str] | None = None  # the lines since a ruler, until they name a test
        self.test = ("", "")  # the place and the name in the latest heading
        self.verdict = ""  # of that test, so far
        self.timed = False  # its duration has come, so it is over
        self.cut_short = False
        self.cases: Counts | None = None  # from a summary whose status is yet to come
        self.totals = counts(None, None, None, None)

    def feed(self, line: str) -> bool:
        if line.endswith(_RULER):
            self.heading = []
            return True
        if self.heading is not None and self._in_heading(self.heading, line):
            return True
        if "[doctest] " in line:
            return self._own(line)
        return bool(self.test[1]) and self._in_test(line)

    def finish(self) -> Counts:
        if self.timed or self.verdict != "passed":
            self._end_test()
        if self.summary is None:
            return counts(None, self.failed, None, None)
        # Tests that were cut off are counted among the skipped.
        return {**self.totals, "skipped": None, "not_run": None} if self.cut_short else self.totals

    def _in_heading(self, heading: list[str], line: str) -> bool:
        self.heading = None
        if not heading and (match := _CASES.search(line)):
            self._end_test()
            self.cases = counts(int(match[1]), int(match[2]), int(match[3]) if match[3] else None, 0)
        elif heading and line.startswith(("TEST CASE:  ", "  Scenario: ")):
            suite = heading[-1].partition("TEST SUITE: ")[2]
            self._begin_test(heading[0], full_name(suite, line.replace("TEST CASE:  ", "", 1)))
        elif line.startswith(("DESCRIPTION: ", "TEST SUITE: ")) if heading else line.endswith(":"):
            self.heading = [*heading[:1], line]
        else:
            return False
        return True

    def _own(self, line: str) -> bool:
        if "[doctest] doctest version is " in line:
            self._end_test()
            self.begin_run()
        elif self.cases and line.endswith(("[doctest] Status: SUCCESS!", "[doctest] Status: FAILURE!")):
            self.summary = line.endswith("SUCCESS!") and not self.cases["failed"]
            self.totals, self.cases = self.cases, None
        return True

    def _in_test(self, line: str) -> bool:
        if " ERROR: " in line or line.startswith(_VERDICTS):
            crashed = ": FATAL ERROR: test case CRASHED: " in line
            self.verdict = "crashed" if crashed else "failed"
            self.signalled |= crashed
            self.cut_short |= crashed
            self.note(line)
        elif " s: " in line and _DURATION.search(line):
            self.timed = True
        elif _TOLERATED in line:
            self.verdict = "passed"
        elif line.startswith("Aborting - too many failed asserts"):
            self.cut_short = True
        elif line.startswith(("  values: ", "  logged: ")):
            if self.verdict != "passed":
                self.note(line)
        else:
            return False
        return True

    def _begin_test(self, place: str, name: str) -> None:
        if self.timed or (place, name) != self.test:
            self._end_test()
            self.test, self.verdict = (place, name), "passed"
        self.summary = self.summary and None  # a success that tests follow was some test's output

    def _end_test(self) -> None:
        if self.test[1]:
            self.record(self.test[1], self.verdict)
        self.test, self.timed = ("", ""), False
