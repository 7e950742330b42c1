"""Run a test suite to its end: in shards, past crashes, with retries. The caller reaches the board."""

from __future__ import annotations

import dataclasses
import time
from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ...module_utils.errors import CrossfleetError
from ...module_utils.test_output.judge import Judgement, judge
from ...module_utils.test_output.lines import read_lines
from ...module_utils.test_output.reader import UNFINISHED, Outcome, counts
from ...module_utils.verdicts import Verdict
from ..diagnosis.excerpt import excerpt
from ..manifest import Check
from ..output.results import CheckResult
from ..schema.names import unknown
from .runners import RUNNERS, Case, Listing, Runner
from .tally import Tally

MOST_RESTARTS = 50  # a suite that dies more often has one cause, and each start costs time
MOST_RETRIED = 50  # more failures than this are not flakiness


@dataclass(frozen=True)
class Execution:
    log: Path
    rc: int
    timed_out: bool = False


Execute = Callable[[list[str]], Execution]


@dataclass(frozen=True)
class _Attempt:
    """What one start of the runner showed."""

    judgement: Judgement
    outcomes: list[Outcome]
    timed_out: bool
    log: str

    def as_result(self) -> CheckResult:
        found = self.judgement
        return CheckResult(Verdict(found.verdict), found.reason, found.counts, found.failures, self.log)


def run_suite(
    check: Check,
    execute: Execute,
    *,
    shard: tuple[int, int] = (0, 1),
    retries: int = 0,
    expected_failures: dict[str, str] | None = None,
) -> CheckResult:
    """Run one shard, counted from 0, of a check whose judge is "tests". A plain passing run is one `execute`."""
    started = time.monotonic()
    expected = {**check.expected_failures, **(expected_failures or {})}
    if check.runner in RUNNERS:
        result = _Suite(check.runner, execute, retries, expected).run(shard)
    elif check.runner:
        raise CrossfleetError(f"Check {check.name}: {unknown('test runner', check.runner, RUNNERS)}")
    elif shard[0]:
        result = CheckResult(
            Verdict.SKIPPED, "The check names no runner, so another board runs all of it", counts(0, 0, 0, 0)
        )
    else:
        result = _attempt(execute([]), "").as_result()
    return dataclasses.replace(result, seconds=time.monotonic() - started)


def _attempt(execution: Execution, runner: str) -> _Attempt:
    outcomes: list[Outcome] = []
    with execution.log.open("rb") as log:
        judgement = judge(log, execution.rc, execution.timed_out, runner, outcomes.append if runner else None)
    if judgement.verdict == Verdict.PASSED:  # any errors in it are those that the suite itself tolerates
        outcomes = [o if o.verdict == Verdict.SKIPPED else Outcome(o.name, Verdict.PASSED) for o in outcomes]
    elif outcomes and outcomes[-1].verdict == Verdict.INCOMPLETE:  # the exit code tells what the log could not
        last = outcomes[-1]
        outcomes[-1] = Outcome(last.name, judgement.verdict, last.message.replace(UNFINISHED, judgement.reason, 1))
    elif (
        outcomes and outcomes[-1].verdict == Verdict.CRASHED and execution.timed_out
    ):  # the signal was the time limit's
        outcomes[-1] = Outcome(outcomes[-1].name, Verdict.INCOMPLETE, f"The run timed out in {outcomes[-1].name}")
    first_error = next((failure["message"].partition("\n")[0] for failure in judgement.failures), "")
    return _Attempt(judgement, outcomes, execution.timed_out, excerpt(execution.log, around=first_error))


def _unlisted(execution: Execution) -> CheckResult:
    """Never Verdict.EMPTY, which in a shard means only that the tests went to others."""
    result = _attempt(execution, "").as_result()
    verdict = Verdict.CRASHED if result.verdict == Verdict.CRASHED else Verdict.INCOMPLETE
    return CheckResult(verdict, f"The runner listed no tests (exit code {execution.rc})", log=result.log)


class _Suite:
    def __init__(self, runner: str, execute: Execute, retries: int, expected: dict[str, str]) -> None:
        self.name = runner
        self.runner: Runner = RUNNERS[runner]
        self.execute = execute
        self.retries = retries
        self.expected = expected
        self.restarts = MOST_RESTARTS
        self.time_outs = retries  # each takes the check's whole time limit, so each uses up a retry
        self.known: set[str] = set()
        self.total: int | None = None  # of all tests, if a summary has told
        self.outcomes: dict[Case, Outcome] = {}
        self.faults: list[Judgement] = []
        self.logs: dict[bool, str] = {}  # the first of a run that passed, and of one that did not

    def run(self, shard: tuple[int, int]) -> CheckResult:
        whole = self._start([]) if shard[1] == 1 else None
        if whole and not self._needs_listing(whole):
            return whole.as_result()
        listed = self.execute(list(self.runner.list_flags))
        listing = self._read_listing(listed)
        if not listing.cases:
            return whole.as_result() if whole else _unlisted(listed)
        self.known = {case.name for case in listing.cases}
        cases = self.runner.share(listing.cases, *shard)
        self._run_all(cases, whole)
        flaky = self._retry()
        outcomes = [self.outcomes[case] for case in cases if case in self.outcomes]
        tally = Tally(
            outcomes, flaky, self.faults, 0 if shard[0] else self._disabled(listing), len(cases) - len(outcomes)
        )
        return dataclasses.replace(tally.result(self.expected), log=self.logs.get(False, self.logs.get(True, "")))

    def _disabled(self, listing: Listing) -> int:
        total = self.total
        if self.runner.with_disabled:
            total = len(self._read_listing(self.execute([*self.runner.list_flags, *self.runner.with_disabled])).cases)
        return len(listing.disabled) if total is None else max(0, total - len(listing.cases))

    def _needs_listing(self, whole: _Attempt) -> bool:
        found = whole.judgement
        if any(outcome.name in self.expected for outcome in whole.outcomes):
            return True
        if found.verdict == Verdict.FAILED:
            return bool(self.retries) or found.counts["not_run"] != 0
        return found.verdict in (Verdict.CRASHED, Verdict.INCOMPLETE)

    def _start(self, selection: list[str]) -> _Attempt:
        attempt = _attempt(self.execute([*self.runner.flags, *selection]), self.name)
        self.logs.setdefault(attempt.judgement.verdict == Verdict.PASSED, attempt.log)
        self.time_outs -= attempt.timed_out
        found = attempt.judgement.counts.values()
        if self.runner.counts_all_tests and None not in found:
            self.total = sum(filter(None, found))
        return attempt

    def _read_listing(self, execution: Execution) -> Listing:
        with execution.log.open("rb") as log:
            return self.runner.parse([] if execution.rc or execution.timed_out else read_lines(log))

    def _run_all(self, cases: list[Case], first: _Attempt | None = None) -> None:
        """Start the runner until each case has an outcome, or until it has died too often.

        A runner that dies may take its last output with it. Then ever smaller groups are run, until the
        test that kills it runs alone. If none does, the death stands as a fault of the run.
        """
        pending, most = cases, len(cases)
        unexplained: list[Judgement] = []
        while pending and (first or (self.restarts >= 0 and self.time_outs >= 0)):
            chosen, selection = (pending, []) if first else self.runner.select(pending[:most])
            attempt, first = first or self._start(selection), None
            ended = self._match(chosen, attempt)
            died = attempt.judgement.verdict in (Verdict.CRASHED, Verdict.INCOMPLETE)
            searching = died and not ended and not self.runner.announces_tests
            if searching and len(chosen) == 1:
                ended = {chosen[0]: Outcome(chosen[0].name, attempt.judgement.verdict, attempt.judgement.reason)}
            if died and any(outcome.verdict in (Verdict.CRASHED, Verdict.INCOMPLETE) for outcome in ended.values()):
                unexplained, most = [], len(cases)
            elif died and len(ended) < len(chosen):
                unexplained = unexplained or [attempt.judgement]
            self._note_faults(attempt, ended, died and len(ended) < len(chosen))
            self.outcomes.update(ended)
            self.restarts -= len(ended) < len(chosen)
            pending = [case for case in pending if case not in ended]
            if searching and not ended:
                most = len(chosen) // 2
            elif not ended:  # another start would get no further
                pending = pending[len(chosen) :]
        self.faults += [dataclasses.replace(judgement, failures=[]) for judgement in unexplained]

    def _match(self, chosen: list[Case], attempt: _Attempt) -> dict[Case, Outcome]:
        """Pair outcomes with cases. Those of one name end in the order in which they are listed."""
        waiting: dict[str, deque[Case]] = defaultdict(deque)
        for case in chosen:
            waiting[case.name].append(case)
        latest: dict[str, Case] = {}
        ended = {}
        for outcome in attempt.outcomes:
            if waiting[outcome.name]:
                latest[outcome.name] = waiting[outcome.name].popleft()
                ended[latest[outcome.name]] = outcome
            elif (
                outcome.name in latest and outcome.verdict != Verdict.PASSED
            ):  # a namesake that no filter could leave out
                ended[latest[outcome.name]] = outcome
            elif outcome.verdict == Verdict.SKIPPED and outcome.name.endswith("/"):  # a whole suite
                ended |= {c: Outcome(c.name, Verdict.SKIPPED) for c in chosen if c.name.startswith(outcome.name)}
        return ended

    def _note_faults(self, attempt: _Attempt, ended: dict[Case, Outcome], cut_off: bool) -> None:
        """Keep whatever went wrong that no test accounts for, so that no retry or excuse can hide it."""
        found = attempt.judgement
        strays = [failure for failure in found.failures if failure["name"] not in self.known]
        verdicts = {outcome.verdict for outcome in attempt.outcomes}
        named = sum(outcome.verdict not in (Verdict.PASSED, Verdict.SKIPPED) for outcome in attempt.outcomes)
        if found.verdict == Verdict.FAILED:
            accounted = named > 0 and named >= (found.counts["failed"] or 0)
        else:
            accounted = (
                found.verdict in (Verdict.PASSED, Verdict.EMPTY)
                or cut_off
                or bool(verdicts & {Verdict.CRASHED, Verdict.INCOMPLETE})
            )
        if strays or not accounted:
            reason = f"A failure outside the tests: {strays[0]['name']}" if strays else found.reason
            self.faults.append(dataclasses.replace(found, failures=strays, reason=reason))

    def _retry(self) -> list[Outcome]:
        """Run the failed tests again. Return the first failure of those that then pass."""
        first = {c: o for c, o in self.outcomes.items() if o.verdict not in (Verdict.PASSED, Verdict.SKIPPED)}
        first = {case: outcome for case, outcome in first.items() if case.name not in self.expected}
        failing = sorted(first) if len(first) <= MOST_RETRIED else []
        for _ in range(self.retries):
            self._run_all(failing)
            failing = [case for case in failing if self.outcomes[case].verdict != Verdict.PASSED]
        flaky = [outcome for case, outcome in first.items() if self.outcomes[case].verdict == Verdict.PASSED]
        self.outcomes.update({case: first[case] for case in failing})
        return flaky
