"""Which of a release's checks the board judges by itself, and which have passed with the same files."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ...module_utils.files import value_sha256
from ...module_utils.verdicts import Verdict
from ..judges.models import compared
from ..manifest import Check, Judge
from ..output.results import CheckResult
from .check_cache import CheckCache
from .distribution import Distribution
from .model_choices import BackendChoice, choice_for
from .order import OrderedCheck
from .revisions import settings_of
from .state import StackState

TIMEOUT_STATUSES = (124, 137)
TURNED_OFF = "Checks are turned off by crossfleet_run_checks"


@dataclass(frozen=True)
class CheckOptions:
    run_checks: bool = True
    expected_failures: dict[str, str] = field(default_factory=dict)
    split_tests: bool = False
    model_choices: dict[str, BackendChoice] = field(default_factory=dict)
    timeout: int = 0  # in place of each check's own
    retries: int = 0
    emulated: bool = False  # the board is, so a reason that gives a timing says so
    output_dir: Path = Path()  # where a project's own tests and the models' datasets are kept


def check_key(
    distribution: Distribution, revision: str, check: Check, options: CheckOptions, done: Mapping[str, CheckResult]
) -> str:
    """All that a check's result depends on. An earlier check that is not in `done` counts as passed."""
    verdicts = {name: done[name].verdict if name in done else Verdict.PASSED for name in check.after}
    earlier = [(distribution.check_hashes[name], verdicts[name]) for name in check.after]
    suite = check.judge in (Judge.TESTS, Judge.PROJECT) and (options.expected_failures, options.split_tests)
    settings = [settings_of(revision)] if settings_of(revision) and not check.uses else []
    choice = choice_for(options.model_choices, distribution.stack, check)
    chosen = [choice.backend, choice.threads] if choice else []
    return value_sha256([distribution.check_hashes[check.name], earlier, suite, *settings, *chosen])[:32]


def judged_checks(checks: list[Check]) -> list[Check]:
    """Those that need the controller's judge, with all that share files with them. The others are plain."""
    names = {check.name for check in checks if check.judge not in (Judge.EXIT, Judge.OUTPUT)}
    groups = [{check.name, *check.after} for check in checks]
    while joined := [group for group in groups if group & names and not group <= names]:
        names = names.union(*joined)
    return [check for check in checks if check.name in names]


def ordered_checks(
    distribution: Distribution, revision: str, options: CheckOptions, state: StackState | None
) -> list[OrderedCheck]:
    """With no state, each is to run afresh."""
    judged = judged_checks(distribution.manifest.checks)
    ordered = []
    for check in distribution.manifest.checks:
        if check in judged:
            ordered.append(OrderedCheck(check, is_plain=False))
            continue
        key = check_key(distribution, revision, check, options, {})
        is_known = state is not None and state.passes is None and state.has_passed(key)
        ordered.append(OrderedCheck(check, True, key, options.timeout or check.timeout, is_known))
    return ordered


def remembered(cache: CheckCache, live: str, check: Check, key: str) -> CheckResult | None:
    """An accuracy is judged against the live release's, so an old pass holds only if that has the same model."""
    if live and any(run.dataset for run in check.models) and cache.measured.get(live, {}).get(check.name) != key:
        return None
    return cache.results.get(key)


def skipped_results(distribution: Distribution) -> dict[str, CheckResult]:
    return {check.name: CheckResult(Verdict.SKIPPED, TURNED_OFF) for check in distribution.manifest.checks}


def known_results(
    distribution: Distribution, state: StackState, options: CheckOptions
) -> dict[str, CheckResult] | None:
    """The result of every check, if none has to run."""
    if not options.run_checks:
        return skipped_results(distribution)
    judged = judged_checks(distribution.manifest.checks)
    done: dict[str, CheckResult] = {}
    for check in distribution.manifest.checks:
        key = check_key(distribution, distribution.revision, check, options, done)
        if check not in judged and state.has_passed(key):
            done[check.name] = CheckResult(Verdict.PASSED, cached=True)
        elif check in judged and (result := remembered(state.check_cache, state.live, check, key)):
            done[check.name] = compared(result, state.live, state.check_cache.models(state.live, check.name))
        else:
            return None
    return done
