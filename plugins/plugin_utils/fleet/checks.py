"""Run a release's checks where it stands, leaving out those that have passed with the same files."""

from __future__ import annotations

import dataclasses
import functools
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from ...module_utils.files import value_sha256
from ...module_utils.verdicts import Verdict
from ..diagnosis.excerpt import excerpt
from ..manifest import Check, manifest_path
from ..output import builds
from ..output.results import CheckResult
from ..suites.run import Execution, run_suite
from .accuracy import Scorer, send_datasets
from .board import Board
from .check_cache import CheckCache
from .command import judge_command
from .distribution import Distribution
from .jobs import run_job
from .models import compared, run_models
from .project_tests import Terms, run_project_tests
from .revisions import settings_of
from .shards import Share
from .state import StackState

TIMEOUT_STATUSES = (124, 137)
QUICK_SECONDS = 5  # such a pass is not worth a command of its own, and is noted on the board with the last
TURNED_OFF = "Checks are turned off by crossfleet_run_checks"


@dataclass(frozen=True)
class CheckOptions:
    run_checks: bool = True
    expected_failures: dict[str, str] = field(default_factory=dict)
    split_tests: bool = False
    timeout: int = 0  # in place of each check's own
    retries: int = 0
    emulated: bool = False  # the board is, so a reason that gives a timing says so
    output_dir: Path = Path()  # where a project's own tests and the models' datasets are kept


def check_key(
    distribution: Distribution, revision: str, check: Check, options: CheckOptions, done: dict[str, CheckResult]
) -> str:
    """All that a check's result depends on. `done` has the results of the checks before it."""
    earlier = [(distribution.check_hashes[name], done[name].verdict) for name in check.after]
    suite = check.judge in ("tests", "project") and (options.expected_failures, options.split_tests)
    settings = [settings_of(revision)] if settings_of(revision) and not check.uses else []
    return value_sha256([distribution.check_hashes[check.name], earlier, suite, *settings])[:32]


def _remembered(cache: CheckCache, live: str, check: Check, key: str) -> CheckResult | None:
    """An accuracy is judged against the live release's, so an old pass holds only if that has the same model."""
    if live and any(run.dataset for run in check.models) and cache.measured.get(live, {}).get(check.name) != key:
        return None
    return cache.results.get(key)


def known_results(
    distribution: Distribution, state: StackState, options: CheckOptions
) -> dict[str, CheckResult] | None:
    """The result of every check, if none has to run."""
    if not options.run_checks:
        return {check.name: CheckResult(Verdict.SKIPPED, TURNED_OFF) for check in distribution.manifest.checks}
    done: dict[str, CheckResult] = {}
    for check in distribution.manifest.checks:
        key = check_key(distribution, distribution.revision, check, options, done)
        if not (result := _remembered(state.check_cache, state.live, check, key)):
            return None
        done[check.name] = compared(result, state.live, state.check_cache.models(state.live, check.name))
    return done


def execute(
    board: Board, where: tuple[str, str], check: Check, arguments: list[str], seconds: int, log: Path
) -> Execution:
    """Run a check's command once. `where` is the stack and the revision."""
    started = time.monotonic()
    words = [*where, str(seconds), check.stdin, check.run, check.name, *arguments]
    outcome, output = run_job(board, "check_job", *words, seconds=seconds)
    log.write_bytes(output)
    rc = int(outcome) if outcome.isdecimal() else 1
    return Execution(log, rc, rc in TIMEOUT_STATUSES and time.monotonic() - started >= seconds)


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
    revision: str = ""  # if not the distribution's own

    def __post_init__(self) -> None:
        self.revision = self.revision or self.distribution.revision
        self._at_first = self.state.check_cache  # verify replaces the figures that it is compared with
        self._on_board = self.state.check_cache

    def run(self, *, afresh: bool = False, tell: Callable[[str, float], None] = lambda state, part: None) -> None:
        """Fill in `results`, one check at a time. `tell` hears of each before it runs."""
        if not afresh and not self.options.run_checks:
            self.results.update(known_results(self.distribution, self.state, self.options) or {})
            return
        checks = self.distribution.manifest.checks
        for number, check in enumerate(checks):
            if not afresh and (passed := _remembered(self._at_first, self.state.live, check, self._key(check))):
                self._note(check, passed)
            else:
                tell(f"{self.distribution.stack} {check.name}", number / len(checks))
                self._run(check)
        self._remember()

    def _key(self, check: Check) -> str:
        return check_key(self.distribution, self.revision, check, self.options, self.results)

    def _shared_key(self, check: Check) -> str:
        """The boards of a team have settings of their own."""
        return check_key(self.distribution, self.distribution.release, check, self.options, self.results)

    def _run(self, check: Check) -> None:
        for earlier in self.distribution.manifest.checks:
            if earlier.name in check.after and self.results[earlier.name].cached:  # its files are needed
                self._run(earlier)
        started = time.monotonic()
        result = dataclasses.replace(self._judge(check), seconds=time.monotonic() - started)
        self.show(f"{self.distribution.stack} {check.name}: {result.verdict} ({result.seconds:.0f} s)")
        self._note(check, result)

    def _judge(self, check: Check) -> CheckResult:
        if failed := [name for name in check.after if not self.results[name].acceptable]:
            return CheckResult(Verdict.SKIPPED, f"It needs {failed[0]}, which did not pass")
        if check.requires:
            required = self._execute(dataclasses.replace(check, run=check.requires, stdin=""), [])
            if required.timed_out:
                return judge_command(check, required)
            if required.rc:
                return CheckResult(Verdict.SKIPPED, excerpt(required.log).strip()[:500] or f"`{check.requires}` failed")
        if check.judge == "models":
            return self._run_models(check)
        if check.judge == "project":
            return self._run_project_tests(check)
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
            return self.share.run(self._shared_key(check), lambda shard: suite(shard=shard), self._keep_lease)
        return suite()

    def _run_models(self, check: Check) -> CheckResult:
        send_datasets(self.board, self.distribution.stack, check, self.options.output_dir)
        run = functools.partial(self._execute, check)
        other = "" if self.state.live == self.distribution.release else self.state.live
        return run_models(check, run, emulated=self.options.emulated, scorer=Scorer(check, run, other))

    def _run_project_tests(self, check: Check) -> CheckResult:
        distribution, options = self.distribution, self.options
        latest = manifest_path(options.output_dir, distribution.stack, distribution.manifest.target)
        archive = builds.find_tests(latest, distribution.release) or distribution.path.with_suffix(builds.TESTS)
        if not archive.exists():
            verdict = Verdict.SKIPPED if distribution.release == self.state.live else Verdict.INCOMPLETE
            return CheckResult(verdict, "A release does not hold its tests, and the output folder lacks this one's")
        terms = Terms(options.retries, options.expected_failures, options.emulated)
        return run_project_tests(self.board, distribution, archive, functools.partial(self._execute, check), terms)

    def _execute(self, check: Check, arguments: list[str]) -> Execution:
        where = (self.distribution.stack, self.revision)
        return execute(self.board, where, check, arguments, self.options.timeout or check.timeout, self.log)

    def _keep_lease(self) -> None:
        self.board.run("renew")

    def _note(self, check: Check, result: CheckResult) -> None:
        """Put a result in `results`, and in what the board remembers."""
        state, release, key = self.state, self.distribution.release, self._key(check)
        self.results[check.name] = compared(result, state.live, self._at_first.models(state.live, check.name))
        if result.cached and not result.models:
            return
        if result.verdict == Verdict.PASSED and self.trusted:
            check_cache = state.check_cache.adding(key, result, release, check.name)
        else:
            check_cache = state.check_cache.without(key)
        state.check_cache = check_cache.trimmed(state.releases, favoured=[release, state.live])
        if result.verdict != Verdict.PASSED or result.seconds > QUICK_SECONDS:
            self._remember()

    def _remember(self) -> None:
        if self.state.check_cache != self._on_board:
            self._on_board = self.state.check_cache
            self.board.run("remember", self.distribution.stack, self._on_board.text())
