"""A stack's passed.json: the judged checks that a board has passed, with what they measured."""

from __future__ import annotations

import dataclasses
import json
from dataclasses import dataclass, field
from typing import Any

from ...module_utils.verdicts import Verdict
from ..judges.runner_line import number
from ..output.results import CheckResult, ModelResult

FORMAT = 1
MOST_PASSES = 40
MOST_BYTES = 64_000  # since every probe reads the file
_WHOLE_NUMBERS = ("threads", "delegated", "operators")


@dataclass(frozen=True)
class CheckCache:
    results: dict[str, CheckResult] = field(default_factory=dict)  # by the check's key, oldest first
    measured: dict[str, dict[str, str]] = field(default_factory=dict)  # each release's key for each check of models

    def models(self, release: str, check: str) -> list[ModelResult]:
        result = self.results.get(self.measured.get(release, {}).get(check, ""))
        return result.models if result else []

    def without(self, key: str) -> CheckCache:
        return CheckCache({other: result for other, result in self.results.items() if other != key}, self.measured)

    def adding(self, key: str, result: CheckResult, release: str, check: str) -> CheckCache:
        kept = CheckResult(Verdict.PASSED, result.reason[:500], result.counts, cached=True, models=result.models)
        measured = {release: {**self.measured.get(release, {}), check: key}} if result.models else {}
        return CheckCache({**self.without(key).results, key: kept}, self.measured | measured)

    def trimmed(self, releases: list[str], favoured: list[str]) -> CheckCache:
        """What fits: the favoured releases' figures, then the newest passes. Figures are pruned with their release."""
        measured = {release: keys for release, keys in self.measured.items() if release in (*releases, *favoured)}
        in_use = {key for keys in measured.values() for key in keys.values()}
        wanted = [key for release in favoured for key in measured.get(release, {}).values() if key in self.results]
        wanted += [key for key, result in reversed(self.results.items()) if key in in_use or not result.models]
        bytes_left = MOST_BYTES - len(CheckCache({}, measured).text())
        kept: set[str] = set()
        for key in dict.fromkeys(wanted):
            size = len(_compact({key: _entry(self.results[key])}))
            if size <= bytes_left and len(kept) < MOST_PASSES:
                kept.add(key)
                bytes_left -= size
        return CheckCache({key: result for key, result in self.results.items() if key in kept}, measured)

    def text(self) -> str:
        entries = {key: _entry(result) for key, result in self.results.items()}
        return _compact({"format": FORMAT, "passed": entries, "measured": self.measured})


def parse_check_cache(text: str) -> CheckCache:
    """What cannot be read counts as not passed, and so is only checked again."""
    try:
        value = json.loads(text[:MOST_BYTES])
        if value["format"] != FORMAT:
            return CheckCache()
        return CheckCache(
            {key: _result(entry) for key, entry in value["passed"].items() if _is_pass(entry)},
            {
                release: {check: str(key) for check, key in keys.items()}
                for release, keys in value.get("measured", {}).items()
            },
        )
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, OverflowError):
        return CheckCache()


def _compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def _entry(result: CheckResult) -> dict[str, Any]:
    return {"reason": result.reason, "counts": result.counts, "models": [_row(model) for model in result.models]}


def _row(model: ModelResult) -> list[object]:
    """A row of 1.0.0 ends after the figures."""
    more = {name: value for name in _WHOLE_NUMBERS if (value := getattr(model, name))}
    more |= {} if model.accuracy is None else {"accuracy": model.accuracy}
    return [model.name, model.backend, model.optional, model.reason, *model.figures.values(), *filter(None, [more])]


def _is_pass(entry: dict[str, Any]) -> bool:
    """1.1.0 also kept a check in which a run on xnnpack had not passed. Only the row of such a run has a verdict."""
    ends = [row[-1] for row in entry.get("models", [])]
    return not any(isinstance(end, dict) and "verdict" in end for end in ends)


def _result(entry: dict[str, Any]) -> CheckResult:
    models = [_model(*row) for row in entry.get("models", [])]
    return CheckResult(Verdict.PASSED, str(entry["reason"]), _counts(entry["counts"]), cached=True, models=models)


def _model(name: Any, backend: Any, optional: Any, reason: Any, *rest: Any) -> ModelResult:
    """In a check that passed, only a run that was unsupported has a reason."""
    figures, more = rest[:4], rest[4] if rest[4:] else {}
    verdict = Verdict.UNSUPPORTED if reason else Verdict.PASSED
    model = ModelResult(str(name), str(backend), bool(optional), verdict, str(reason))
    checked: dict[str, Any] = {key: int(number(more.get(key, 0), key)) for key in _WHOLE_NUMBERS}
    if not reason or any(figures):
        checked |= {key: number(value, key) for key, value in zip(model.figures, figures, strict=True)}
    if "accuracy" in more:
        checked["accuracy"] = number(more["accuracy"], "accuracy")
    return dataclasses.replace(model, **checked)


def _counts(value: dict[str, int | None] | None) -> dict[str, int | None] | None:
    if value is None:
        return None
    names = ("passed", "failed", "skipped", "not_run")
    return {name: None if (count := value[name]) is None else int(count) for name in names}
