"""The judge "project": run a project's own tests, and judge each as CTest or Meson would."""

from __future__ import annotations

import dataclasses
import json
import re
import shlex
import tarfile
import uuid
from pathlib import Path

from ...module_utils.app_format import TEST_LIST, TESTS, Suite, Test
from ...module_utils.plain import from_plain
from ...module_utils.test_output.lines import without_colour
from ...module_utils.test_output.reader import Outcome
from ...module_utils.verdicts import Verdict
from ..board.program import without_comments
from ..diagnosis.excerpt import excerpt
from ..output.results import CheckResult
from . import language_tests
from .language_tests import MESSAGE
from .suite import Execute
from .tally import Tally

EMULATION_FACTOR = 10  # by which a test's own time limit grows on an emulated board
_TIMED_OUT = 124


def run_project_tests(suite: Suite, execute: Execute, retries: int, expected_failures: dict[str, str]) -> CheckResult:
    """The board has the tests, and the script that runs them."""
    enabled = [number for number, test in enumerate(suite.tests) if not test.is_disabled]
    last, log = _run(suite, enabled, execute)
    first = dict(last)
    for _ in range(retries):
        failed = [number for number, own in last.items() if not all(Verdict(it.verdict).acceptable for it in own)]
        last |= _run(suite, failed, execute)[0] if failed else {}
    flaky = [outcome for number in first for outcome in _flaky(first[number], last[number])]
    disabled, not_run = len(suite.tests) - len(enabled), len(enabled) - len(last)
    result = Tally(
        [outcome for own in last.values() for outcome in own], flaky, disabled=disabled, not_run=not_run
    ).result(expected_failures)
    return dataclasses.replace(result, log=log)


def _flaky(first: list[Outcome], last: list[Outcome]) -> list[Outcome]:
    """A test program's own failure has no outcome at all once it has passed."""
    unpassed = {outcome.name for outcome in last if outcome.verdict != Verdict.PASSED}
    return [outcome for outcome in first if outcome.verdict != Verdict.PASSED and outcome.name not in unpassed]


def read_suite(archive: Path) -> Suite:
    with tarfile.open(archive) as tar:
        stream = tar.extractfile(f"{TESTS}/{TEST_LIST}")
        return from_plain(Suite, json.loads(stream.read() if stream else b""))


def script(suite: Suite, *, emulated: bool) -> str:
    time_factor = EMULATION_FACTOR if emulated else 1

    def quoted(word: str) -> str:
        return '"$tests"'.join(map(shlex.quote, word.split(suite.placeholder)))

    lines = [without_comments(Path(__file__).with_name("run_tests.sh"))]
    for number, test in enumerate(suite.tests):
        variables = [f"{name}={value}" for name, value in test.environment.items()]
        words = " ".join(map(quoted, [test.folder, *variables, *test.command]))
        kept = "16M" if test.runner else "32K"
        lines.append(f"test_{number}() {{ one {kept} {test.seconds * time_factor} {words}; }}")
    return "\n".join([*lines, 'run_tests "$@"\n'])


def _run(suite: Suite, numbers: list[int], execute: Execute) -> tuple[dict[int, list[Outcome]], str]:
    """The outcomes of those that began, and an excerpt of the log."""
    mark = uuid.uuid4().hex
    log = execute([mark, *map(str, numbers)]).log
    outcomes = {}
    began = {str(number): number for number in numbers}
    for part in without_colour(log.read_text(errors="replace")).split(f"\n{mark} began ")[1:]:
        head, _, rest = part.partition("\n")
        output, _, status = rest.partition(f"\n{mark} ended ")
        if head in began:
            code = re.match(r"[0-9]{1,3}", status)
            outcomes[began[head]] = _outcomes(suite.tests[began[head]], int(code[0]) if code else None, output)
    return outcomes, re.sub(r"(?m)^crossfleet-test .*\n", "", excerpt(log).replace(mark, "test"))


def _outcomes(test: Test, status: int | None, output: str) -> list[Outcome]:
    whole = judge(test, status, output)
    return language_tests.outcomes(test.name, test.runner, whole, status, output) if test.runner else [whole]


def judge(test: Test, status: int | None, output: str) -> Outcome:
    """`status` is None if the whole check was stopped during this test."""

    def holds(patterns: list[str]) -> bool:
        return any(_matches(pattern, output) for pattern in patterns)

    def outcome(verdict: Verdict, why: str = "") -> Outcome:
        return Outcome(test.name, verdict, f"{why}\n{output[-MESSAGE:]}".strip() if why else "")

    if status is None:
        return outcome(Verdict.INCOMPLETE, "It timed out. If the board is only slow, raise crossfleet_check_timeout")
    if status == _TIMED_OUT and test.seconds:
        return outcome(Verdict.INCOMPLETE, f"It took longer than its own limit of {test.seconds} s")
    if status == test.skip_code or holds(test.skips_with):
        return outcome(Verdict.SKIPPED)
    if 128 < status <= 128 + 64 and not (test.should_fail and test.may_crash):
        assertion = re.search(r"Assertion `.{1,200}' failed", output)
        return outcome(Verdict.CRASHED, assertion[0] if assertion else f"It was killed by signal {status - 128}")
    if status in (126, 127):
        return outcome(Verdict.FAILED, f"The board cannot start {Path(test.command[0]).name}, or what that runs")
    if holds(test.fails_with):
        fault = "Its output has a pattern that means failure"
    elif test.passes_with:
        fault = "" if holds(test.passes_with) else f"Its output lacks {' or '.join(test.passes_with)}"
    else:
        fault = f"It ended with exit code {status}" if status else ""
    if test.should_fail:
        fault = "" if fault else "It passed, and should have failed"
    return outcome(Verdict.FAILED, fault) if fault else outcome(Verdict.PASSED)


def _matches(pattern: str, output: str) -> bool:
    try:
        return bool(re.search(pattern, output, re.DOTALL))  # as in CMake, a dot takes a line's end too
    except re.error:
        return pattern in output
