"""Run a release's checks where it stands, leaving out those that have passed with the same files."""

from __future__ import annotations

import dataclasses
import functools
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from ...module_utils.files import value_sha256
from ..excerpt import excerpt
from ..manifest import Check
from ..results import CheckResult
from ..suites.run import Execution, run_suite
from .board import Board
from .distribution import Distribution
from .jobs import run_job
from .shards import Share
from .state import StackState, passed_text

MOST_REMEMBERED = 40
TIMEOUT_STATUSES = (124, 137)
TURNED_OFF = "Checks are turned off by crossfleet_run_checks"


@dataclass(frozen=True)
class CheckOptions:
    run_checks: bool = True
    expected_failures: dict[str, str] = field(default_factory=dict)
    split_tests: bool = False
    timeout: int = 0  # in place of each check's own
    retries: int = 0


def check_key(distribution: Distribution, check: Check, options: CheckOptions, done: dict[str, CheckResult]) -> str:
    """All that a check's result depends on. `done` has the results of the checks before it."""
    earlier = [(distribution.check_hashes[name], done[name].verdict) for name in check.after]
    suite = check.judge == "tests" and (options.expected_failures, options.split_tests)
    return value_sha256([distribution.check_hashes[check.name], earlier, suite])[:32]


def known_results(
    distribution: Distribution, state: StackState, options: CheckOptions
) -> dict[str, CheckResult] | None:
    """The result of every check, if none has to run."""
    if not options.run_checks:
        return {check.name: CheckResult("skipped", TURNED_OFF) for check in distribution.manifest.checks}
    done: dict[str, CheckResult] = {}
    for check in distribution.manifest.checks:
        if not (result := state.passed.get(check_key(distribution, check, options, done))):
            return None
        done[check.name] = result
    return done


@dataclass
class Checker:
    """The checks of one release on one board."""

    board: Board
    distribution: Distribution
    state: StackState
    options: CheckOptions
    log: Path  # on the controller, for the command that ran last
    show: Callable[[str], None]
    share: Share | None = None
    results: dict[str, CheckResult] = field(default_factory=dict)
    trusted: bool = True  # false if the files have drifted, so that a pass says nothing of the release

    def run(self, *, afresh: bool = False) -> None:
        """Fill in `results`, one check at a time."""
        if not afresh and (known := known_results(self.distribution, self.state, self.options)) is not None:
            self.results.update(known)
            return
        for check in self.distribution.manifest.checks:
            if not afresh and (passed := self.state.passed.get(self._key(check))):
                self.results[check.name] = passed
            else:
                self._run(check)

    def _key(self, check: Check) -> str:
        return check_key(self.distribution, check, self.options, self.results)

    def _run(self, check: Check) -> None:
        for earlier in self.distribution.manifest.checks:
            if earlier.name in check.after and self.results[earlier.name].cached:  # its files are needed
                self._run(earlier)
        started = time.monotonic()
        result = dataclasses.replace(self._judge(check), seconds=time.monotonic() - started)
        self.results[check.name] = result
        self.show(f"{self.distribution.stack} {check.name}: {result.verdict} ({result.seconds:.0f} s)")
        self._remember(self._key(check), result)

    def _judge(self, check: Check) -> CheckResult:
        if failed := [name for name in check.after if not self.results[name].acceptable]:
            return CheckResult("skipped", f"It needs {failed[0]}, which did not pass")
        if check.requires:
            required = self._execute(dataclasses.replace(check, run=check.requires, stdin=""), [])
            if required.timed_out:
                return judge_command(check, required)
            if required.rc:
                return CheckResult("skipped", excerpt(required.log).strip()[:500] or f"`{check.requires}` failed")
        if check.judge != "tests":
            return judge_command(check, self._execute(check, []))
        suite = functools.partial(
            run_suite,
            check,
            functools.partial(self._execute, check),
            retries=self.options.retries,
            expected_failures=self.options.expected_failures,
        )
        if self.share and check.runner:
            return self.share.run(self._key(check), lambda shard: suite(shard=shard), self._keep_lease)
        return suite()

    def _execute(self, check: Check, arguments: list[str]) -> Execution:
        seconds = self.options.timeout or check.timeout
        where = (self.distribution.stack, self.distribution.release)
        started = time.monotonic()
        outcome, log = run_job(
            self.board, "check_job", *where, seconds, check.stdin, check.run, check.name, *arguments, seconds=seconds
        )
        self.log.write_bytes(log)
        rc = int(outcome) if outcome.isdecimal() else 1
        return Execution(self.log, rc, rc in TIMEOUT_STATUSES and time.monotonic() - started >= seconds)

    def _keep_lease(self) -> None:
        self.board.run("renew")

    def _remember(self, key: str, result: CheckResult) -> None:
        passed = {other: known for other, known in self.state.passed.items() if other != key}
        if result.verdict == "passed" and self.trusted:
            passed[key] = CheckResult("passed", result.reason[:500], result.counts, cached=True)
        if passed != self.state.passed:
            self.state.passed = dict(list(passed.items())[-MOST_REMEMBERED:])
            self.board.run("remember", self.distribution.stack, passed_text(self.state.passed))


def judge_command(check: Check, execution: Execution) -> CheckResult:
    """Judge a check that is no test suite."""
    log = excerpt(execution.log)
    if execution.timed_out:
        return CheckResult(
            "incomplete", "It timed out. If the board is only slow, raise crossfleet_check_timeout", log=log
        )
    if 128 < execution.rc <= 128 + 64:
        return CheckResult("crashed", f"It was killed by signal {execution.rc - 128}", log=log)
    if execution.rc:
        return CheckResult("failed", f"It ended with exit code {execution.rc}", log=log)
    if check.judge == "output" and check.expect.encode() not in execution.log.read_bytes():
        return CheckResult("failed", f"Its output lacks {check.expect!r}", log=log)
    return CheckResult("passed", log=log)
