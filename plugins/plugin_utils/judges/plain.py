"""The verdict on one command of a check, from how it ended. board/checks.sh decides in the same way."""

from __future__ import annotations

from ...module_utils.verdicts import Verdict
from ..diagnosis.excerpt import excerpt
from ..manifest import Check, Judge
from ..output.results import CheckResult
from .suite import Execution


def judge_command(check: Check, execution: Execution) -> CheckResult:
    """Judge a check that is no test suite."""
    log = excerpt(execution.log)
    if execution.timed_out:
        return timed_out(log)
    if not execution.rc and check.judge == Judge.OUTPUT and check.expect.encode() not in execution.log.read_bytes():
        return lacks_text(check, log)
    return ended_with(execution.rc, log)


def ended_with(exit_code: int, log: str) -> CheckResult:
    if 128 < exit_code <= 128 + 64:
        return CheckResult(Verdict.CRASHED, f"It was killed by signal {exit_code - 128}", log=log)
    if exit_code:
        return CheckResult(Verdict.FAILED, f"It ended with exit code {exit_code}", log=log)
    return CheckResult(Verdict.PASSED, log=log)


def timed_out(log: str) -> CheckResult:
    reason = "It timed out. If the board is only slow, raise crossfleet_check_timeout"
    return CheckResult(Verdict.INCOMPLETE, reason, log=log)


def lacks_text(check: Check, log: str) -> CheckResult:
    return CheckResult(Verdict.FAILED, f"Its output lacks {check.expect!r}", log=log)


def unmet_requirement(check: Check, log: str) -> CheckResult:
    """The log is that of the check's `requires`, which has failed."""
    return CheckResult(Verdict.SKIPPED, log.strip()[:500] or f"`{check.requires}` failed")


def waits_for(failed_check: str) -> CheckResult:
    return CheckResult(Verdict.SKIPPED, f"It needs {failed_check}, which did not pass")
