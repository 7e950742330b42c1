"""The verdict on one command of a check, from how it ended."""

from __future__ import annotations

from ...module_utils.verdicts import Verdict
from ..diagnosis.excerpt import excerpt
from ..manifest import Check
from ..output.results import CheckResult
from ..suites.run import Execution


def judge_command(check: Check, execution: Execution) -> CheckResult:
    """Judge a check that is no test suite."""
    log = excerpt(execution.log)
    if execution.timed_out:
        return CheckResult(
            Verdict.INCOMPLETE, "It timed out. If the board is only slow, raise crossfleet_check_timeout", log=log
        )
    if 128 < execution.rc <= 128 + 64:
        return CheckResult(Verdict.CRASHED, f"It was killed by signal {execution.rc - 128}", log=log)
    if execution.rc:
        return CheckResult(Verdict.FAILED, f"It ended with exit code {execution.rc}", log=log)
    if check.judge == "output" and check.expect.encode() not in execution.log.read_bytes():
        return CheckResult(Verdict.FAILED, f"Its output lacks {check.expect!r}", log=log)
    return CheckResult(Verdict.PASSED, log=log)
