"""Running the checks that need the controller's judge, while the board's order waits for the verdict."""

from __future__ import annotations

import dataclasses
import functools
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ...module_utils.verdicts import Verdict
from ..diagnosis.excerpt import excerpt
from ..judges import project_tests
from ..judges.accuracy import Scorer
from ..judges.models import compared, run_models
from ..judges.plain import judge_command, unmet_requirement, waits_for
from ..judges.suite import Execution, run_suite
from ..manifest import Check, Judge
from ..output import builds
from ..output.folder import DistributionFiles, OutputFolder
from ..output.record import memory_file
from ..output.results import CheckResult
from ..registry import fetching
from . import model_choices
from .board import Board, Call
from .checks import TIMEOUT_STATUSES, CheckOptions, check_key, judged_checks, remembered
from .client import check_line, run_job
from .distribution import Distribution
from .errors import BoardError
from .order import Order, OrderedStack, OrderKind
from .parcels import Parcel, chunks_of, deliver
from .private_files import private_archive
from .session import BoardSession
from .shards import Share

QUICK_SECONDS = 5  # such a pass is not worth a command of its own, and is noted on the board with the last
_HOME_TOO_LONG = "The path of the login's home is too long to write into the tests. It may have 57 bytes"


def judge_order(
    session: BoardSession, order: Order, distributions: list[Distribution], options: CheckOptions, share: Share | None
) -> bool:
    """Whether every check of the order is acceptable, with those that the board has judged."""
    afresh = order.kind == OrderKind.VERIFY
    with session.step("check"), memory_file() as log:
        for each in distributions:
            Checker(session, each, order.of(each.stack), options, log, share).run(afresh=afresh)
    return all(check.acceptable for check in session.result.checks)


def execute(
    board: Board, where: tuple[str, str], check: Check, arguments: list[str], seconds: int, log: Path
) -> Execution:
    """Run a check's command once. `where` is the stack and the revision."""
    started = time.monotonic()
    start = Call.of("start_check", *where, seconds, check.stdin, check.run, check.name, *arguments)
    reply = run_job(board, [start], Call.of("await_check"), seconds, lambda _: None)
    if "outcome" not in reply:
        raise BoardError(
            "A check gave no result: it was killed, or had no room for its log. Run the playbook again.",
            reply.text("log")[-4000:],
        )
    log.write_bytes(reply.get("log", b""))
    outcome = reply.text("outcome")[:3]
    rc = int(outcome) if outcome.isdecimal() else 1
    return Execution(log, rc, rc in TIMEOUT_STATUSES and time.monotonic() - started >= seconds)


@dataclass
class Checker:
    """The judged checks of one release on one board."""

    session: BoardSession
    distribution: Distribution
    ordered: OrderedStack
    options: CheckOptions
    log: Path  # on the controller, for the command that ran last
    share: Share | None = None

    def __post_init__(self) -> None:
        self._stack = self.distribution.stack
        self._state = self.session.lease.states[self._stack]
        self._results = self.session.result.stacks[self._stack].checks
        self._cache = self._on_board = self._state.check_cache

    def run(self, *, afresh: bool) -> None:
        """Add their results to the session's, in the order of the manifest."""
        checks, state = self.distribution.manifest.checks, self._state
        for check in judged_checks(checks):
            if not afresh and (passed := remembered(state.check_cache, state.live, check, self._key(check))):
                self._note(check, passed)
            else:
                self.session.progress(f"{self._stack} {check.name}", 0.5 + 0.4 * checks.index(check) / len(checks))
                self._run(check)
        self._remember()
        for check in checks:
            if check.name in self._results:
                self._results[check.name] = self._results.pop(check.name)

    def _key(self, check: Check) -> str:
        return check_key(self.distribution, self.ordered.revision, check, self.options, self._results)

    def _run(self, check: Check) -> None:
        for earlier in self.distribution.manifest.checks:
            if earlier.name in check.after and self._results[earlier.name].cached:  # its files are needed
                self._run(earlier)
        started = time.monotonic()
        result = dataclasses.replace(self._judge(check), seconds=time.monotonic() - started)
        self.session.milestone(check_line(self._stack, check.name, result))
        self._note(check, result)

    def _judge(self, check: Check) -> CheckResult:
        if failed := [name for name in check.after if not self._results[name].acceptable]:
            return waits_for(failed[0])
        if check.requires:
            required = self._execute(dataclasses.replace(check, run=check.requires, stdin=""), [])
            if required.timed_out or required.rc > 128:  # or was killed, which says nothing of the board
                return judge_command(check, required)
            if required.rc:
                return unmet_requirement(check, excerpt(required.log))
        judges: dict[Judge, Callable[[Check], CheckResult]] = {
            Judge.EXIT: self._run_command,
            Judge.OUTPUT: self._run_command,
            Judge.TESTS: self._run_suite,
            Judge.MODELS: self._run_models,
            Judge.PROJECT: self._run_project_tests,
        }
        return judges[check.judge](check)

    def _run_command(self, check: Check) -> CheckResult:
        return judge_command(check, self._execute(check, []))

    def _run_suite(self, check: Check) -> CheckResult:
        suite = functools.partial(
            run_suite,
            check,
            functools.partial(self._execute, check),
            retries=self.options.retries,
            expected_failures=self.options.expected_failures,
        )
        if not (self.share and check.runner):
            return suite()
        # The boards of a team have settings of their own, so their common key is that of the bare release.
        key = check_key(self.distribution, self.distribution.release, check, self.options, self._results)
        return self.share.run(key, lambda shard: suite(shard=shard), self._keep_lease)

    def _run_models(self, check: Check) -> CheckResult:
        check = model_choices.narrowed(self.options.model_choices, self._stack, check)
        for name in dict.fromkeys(run.dataset for run in check.models if run.dataset):
            self._send_dataset(name, check)
        run = functools.partial(self._execute, check)
        other = "" if self._state.live == self.distribution.release else self._state.live
        return run_models(check, run, emulated=self.options.emulated, scorer=Scorer(check, run, other))

    def _send_dataset(self, name: str, check: Check) -> None:
        if "found" in self.session.board.run("find_dataset", self._stack, name):
            return
        output = OutputFolder(self.options.output_dir)
        fetching.have_dataset(self.session.record, output, name)
        path = output.dataset(name)
        if not path.exists():
            raise BoardError(f"Neither the board nor {path.parent} has the dataset of {check.name}. Build it again.")
        deliver(self.session.lease, Parcel(self._stack, "dataset", [name], chunks_of(path)))

    def _run_project_tests(self, check: Check) -> CheckResult:
        distribution, options = self.distribution, self.options
        latest = OutputFolder(options.output_dir).manifest(self._stack, distribution.manifest.target)
        kept = DistributionFiles(builds.kept_manifest(latest, distribution.release))
        fetching.have_tests(self.session.record, kept)
        archive = kept.tests if kept.tests.exists() else DistributionFiles(distribution.path).tests
        if not archive.exists():
            verdict = Verdict.SKIPPED if distribution.release == self._state.live else Verdict.INCOMPLETE
            return CheckResult(verdict, "A release does not hold its tests, and the output folder lacks this one's")

        suite = project_tests.read_suite(archive)
        runner = private_archive({"run": project_tests.script(suite, emulated=options.emulated)})
        chunks = [*chunks_of(archive), *chunks_of(runner)]
        parcel = Parcel(self._stack, "tests", [distribution.release, suite.placeholder], chunks)
        if "home_too_long" in deliver(self.session.lease, parcel):
            return CheckResult(Verdict.INCOMPLETE, _HOME_TOO_LONG)
        run = functools.partial(self._execute, check)
        return project_tests.run_project_tests(suite, run, options.retries, options.expected_failures)

    def _execute(self, check: Check, arguments: list[str]) -> Execution:
        where = (self._stack, self.ordered.revision)
        return execute(self.session.board, where, check, arguments, self.options.timeout or check.timeout, self.log)

    def _keep_lease(self) -> None:
        self.session.board.run("hold_lock")

    def _note(self, check: Check, result: CheckResult) -> None:
        """Put a result in the session's, and in what the board remembers."""
        state, release, key = self._state, self.distribution.release, self._key(check)
        self._results[check.name] = compared(result, state.live, state.check_cache.models(state.live, check.name))
        if result.cached and not result.models:
            return
        if result.verdict == Verdict.PASSED and self.ordered.is_trusted:
            cache = self._cache.adding(key, result, release, check.name)
        else:
            cache = self._cache.without(key)
        self._cache = cache.trimmed(state.releases, favoured=[release, state.live])
        if result.verdict != Verdict.PASSED or result.seconds > QUICK_SECONDS:
            self._remember()

    def _remember(self) -> None:
        if self._cache != self._on_board:
            self._on_board = self._cache
            self.session.board.run("remember", self._stack, self._cache.text())
