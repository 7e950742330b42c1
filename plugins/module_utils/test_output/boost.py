"""Boost.Test's console output, at any log level and report level."""

from __future__ import annotations

import re
from collections import Counter

from .reader import Counts, Reader, counts

_OPENING = re.compile(r"Running (\d{1,9}) test cases?\.\.\.$")
_ERROR = re.compile(r': (?:fatal )?error:? in "(.+?)": ')
_STEP = re.compile(r'(Entering|Leaving) test (case|suite|module) "(.*)')
_SKIPPED = re.compile(r'Test (case|suite) "(.+)" is skipped because (.*)')
_CONFIRMATION = re.compile(
    r"\*\*\* (?:(No errors detected)$|(?:\d+ failures?|Errors|Failures) .{0,60}detected|The test module .* was )"
)
_MODULE = re.compile(r'test module "(.*)"', re.IGNORECASE)
_REPORT = re.compile(r'Test module ".*" (has passed|has failed|has timed out|was aborted|was skipped)( with:)?$')
_REPORT_COUNT = re.compile(r"  (\d{1,9}) test cases? out of \d+ (passed|failed|skipped|timed-out)")
_DETAIL = ("  ", "\t", "Failure occurred in", "Mismatch at", "Collections size")
_SIGNALS = ("memory access violation", "signal: ")
_TIME_LIMIT = "signal: SIGALRM"
_SURVIVABLE = ("signal: SIGABRT", _TIME_LIMIT)  # after any other signal, the remaining tests may never run
_DEEPEST = 100


class BoostReader(Reader):
    runner = "boost"

    def __init__(self) -> None:
        super().__init__()
        self.announced: int | None = None  # the enabled tests
        self.traced = False  # the log level is test_suite or finer, so each test shows
        self.suites: list[str] = []
        self.failing = ""  # the full name in the latest error
        self.crashed = False
        self.in_error = False
        self.previous = self.line = ""
        self.cut_short = False
        self.disabled = 0
        self.skipped_suite = False
        self.report: Counter[str] = Counter()
        self.report_passed: bool | None = None  # set while the module's part of a report is being read

    def feed(self, line: str) -> bool:
        self.previous, self.line = self.line, line
        if self.in_error and line.startswith(_DETAIL):
            self.note(line)
            return False
        self.in_error = False
        if ' in "' in line and (match := _ERROR.search(line)):
            return self._error(match[1], line, line[match.end() :])
        if "ing test " in line and (match := _STEP.search(line)):
            return self._step(match[1], match[2], match[3].rpartition('"')[0])
        if "Running " in line and (match := _OPENING.search(line)):
            if self.begin_run():
                self.announced = (self.announced or 0) + int(match[1])
            return True
        return not self.running and self._between_tests(line)

    def finish(self) -> Counts:
        if self.running and not self.crashed:
            self.record_unfinished(self.failing or self._full_name())
        self._end_failing()
        whole = self.summary is not None and not self.cut_short
        if self.no_tests:
            return counts(0, 0, None, 0)
        if whole and self.report:
            return counts(
                self.report["passed"], self.report["failed"] + self.report["timed-out"], self.report["skipped"], 0
            )
        if self.traced and whole:
            skipped = None if self.skipped_suite else self.seen["skipped"] + self.disabled
            return counts(self.seen["passed"], self.failed, skipped, 0)
        if self.traced and self.announced is not None:
            return counts(self.seen["passed"], self.failed, None, max(0, self.announced - sum(self.seen.values())))
        if not whole:
            return counts(None, self.failed, None, None)
        failed = 0 if self.summary else self.failed or None  # "N failures" counts assertions, not tests
        known = self.announced is not None and failed is not None
        return counts(max(0, (self.announced or 0) - (failed or 0)) if known else None, failed, None, 0)

    def _error(self, name: str, line: str, what: str) -> bool:
        if self.nested or (self.running and name.rpartition("/")[2] != self.running):
            return False
        if name != self.failing:
            self._end_failing()
        self.failing, self.in_error = name, True
        self.summary = self.summary and None  # a success that errors follow was some test's output
        self.note(line)
        if what.startswith(_SIGNALS):
            self.crashed |= not what.startswith(_TIME_LIMIT)
            self.signalled |= self.crashed
            self.cut_short |= not what.startswith(_SURVIVABLE)
        return True

    def _step(self, step: str, kind: str, name: str) -> bool:
        if (step, kind) == ("Leaving", "case") and self.running and self.ends_test(name):
            if not self.failing:
                self.record(self._full_name(), "passed")
            self._end_failing()
            return True
        if (step, kind) == ("Entering", "case") and not self.begins_test(name):
            return False
        if self.nested or (self.running and step == "Leaving" and kind == "case"):
            return False
        self._end_failing()
        self.traced, self.running = True, ""
        self.summary = self.summary and None
        if kind == "module":
            self.suites = []
        elif kind == "case" and step == "Entering":
            self.running = name
        elif kind == "suite" and step == "Entering":
            self.suites = [*self.suites[-_DEEPEST:], name]
        elif kind == "suite":
            self.suites = self.suites[:-1]
        return True

    def _between_tests(self, line: str) -> bool:
        if self.report_passed is not None and (match := _REPORT_COUNT.match(line)):
            self.report[match[2]] += int(match[1])
            self.summary = self.report_passed
        elif "Test module " in line and (match := _REPORT.search(line)):
            self._end_run(line)
            self.report_passed = match[1] == "has passed"
            self.summary = None if self.report_passed else False  # a pass counts once its numbers have come
            if not self.failed_before:
                self.report.clear()
        elif "*** " in line and (match := _CONFIRMATION.search(line)):
            self._end_run(line)
            # Boost passes a run with errors if the suite expects them. Its own summary follows an empty line.
            self.summary = bool(match[1]) and not (self.failed and self.previous)
        elif " is skipped because " in line and (match := _SKIPPED.search(line)):
            self._skip(*match.groups())
        elif "Test setup error: " in line:
            self.no_tests = "no test cases matching" in line or "test tree is empty" in line
        else:
            self.report_passed = None
            return False
        return True

    def _skip(self, kind: str, name: str, why: str) -> None:
        self._end_failing()
        if kind == "suite":
            self.skipped_suite = True
        if why == "disabled":  # said also of tests that a filter leaves out; neither kind was announced
            if kind == "case":
                self.disabled += 1
        else:
            self.note(why)
            self.record(name if kind == "case" else name + "/", "skipped")

    def _end_run(self, line: str) -> None:
        module = _MODULE.search(line)
        if module and module[1] == self.failing:  # the error is a global fixture's, and no test's
            self.seen["crashed" if self.crashed else "failed"] -= 1
        self._end_failing()
        if " was aborted" in line:
            self.cut_short = True

    def _end_failing(self) -> None:
        if self.failing:
            self.record(self.failing, "crashed" if self.crashed else "failed")
        self.failing, self.crashed = "", False

    def _full_name(self) -> str:
        return "/".join([*self.suites, self.running])
