"""From how each test ended to the result of the check."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field

from ...module_utils.test_output.judge import Judgement, failed_reason
from ...module_utils.test_output.reader import FULL_MESSAGES, MOST_FAILURES, SHORT_MESSAGE, Outcome, counts
from ...module_utils.verdicts import Verdict
from ..output.results import CheckResult

_WORST_FIRST = (Verdict.CRASHED, Verdict.INCOMPLETE, Verdict.FAILED)


@dataclass
class Tally:
    outcomes: list[Outcome]  # the last of each test
    flaky: list[Outcome] = field(default_factory=list)  # the first failure of each test that then passed
    faults: list[Judgement] = field(default_factory=list)  # runs that went wrong through no known test
    disabled: int = 0
    not_run: int = 0

    def result(self, expected: dict[str, str]) -> CheckResult:
        """An expected failure counts as skipped, as in JUnit."""
        bad = [outcome for outcome in self.outcomes if outcome.verdict in _WORST_FIRST]
        failed = [outcome for outcome in bad if outcome.name not in expected]
        seen = Counter(outcome.verdict for outcome in self.outcomes)
        skipped = self.disabled + seen[Verdict.SKIPPED] + len(bad) - len(failed)
        failures = _listed(failed)
        excused = [Outcome(o.name, "", f"Expected to fail: {expected[o.name]}") for o in bad if o.name in expected]
        excused += [Outcome(o.name, "", f"Flaky: passed on a retry, after: {o.message}") for o in self.flaky]

        verdicts = {outcome.verdict for outcome in failed} | {fault.verdict for fault in self.faults}
        reasons = [failed_reason(len(failed), failures)] if failed else []
        if crashed := [outcome.name for outcome in failed if outcome.verdict == Verdict.CRASHED]:
            reasons.append(f"Crashed: {_some(crashed)}")
        reasons += [o.message.partition("\n")[0] for o in failed if o.verdict == Verdict.INCOMPLETE][:1]
        reasons += dict.fromkeys(fault.reason for fault in self.faults)
        if self.not_run:
            verdicts = verdicts or {Verdict.INCOMPLETE}
            reasons.append(f"{self.not_run} never ran")
        if not verdicts:
            reasons = self._remarks(expected)
        good = Verdict.EMPTY if not seen[Verdict.PASSED] else Verdict.FLAKY if self.flaky else Verdict.PASSED
        worst = next((verdict for verdict in _WORST_FIRST if verdict in verdicts), Verdict.INCOMPLETE)
        return CheckResult(
            verdict=worst if verdicts else good,
            reason=". ".join(reasons),
            counts=counts(seen[Verdict.PASSED], len(failed), skipped, self.not_run),
            failures=failures + list({f["name"]: f for fault in self.faults for f in fault.failures}.values()),
            excused=_listed(excused),
        )

    def _remarks(self, expected: dict[str, str]) -> list[str]:
        passed = [outcome.name for outcome in self.outcomes if outcome.verdict == Verdict.PASSED]
        groups = {
            "Passed only on a retry": [outcome.name for outcome in self.flaky],
            "Failed as expected": [o.name for o in self.outcomes if o.name in expected and o.verdict in _WORST_FIRST],
            "Expected to fail, but passed": [name for name in passed if name in expected],
        }
        remarks = [f"{what}: {_some(names)}" for what, names in groups.items() if names]
        return remarks if passed else ["No test passed", *remarks]


def _some(names: list[str]) -> str:
    return ", ".join(names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "")


def _listed(outcomes: list[Outcome]) -> list[dict[str, str]]:
    return [
        {"name": outcome.name, "message": outcome.message[: None if number < FULL_MESSAGES else SHORT_MESSAGE]}
        for number, outcome in enumerate(outcomes[:MOST_FAILURES])
    ]
