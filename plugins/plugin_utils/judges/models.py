"""The judge "models": start the runner for each model and backend, and hold what it finds to the budgets."""

from __future__ import annotations

import dataclasses
import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterator

from ...module_utils.verdicts import Verdict
from ..manifest import Check, ModelRun
from ..output.results import CheckResult, ModelResult
from .accuracy import Scorer
from .plain import judge_command
from .runner_line import Fault, Measured, Unsupported, read_line
from .suite import Execute

MOST_TIMEOUTS = 2
MOST_REASON = 500
NO_WORK = "none"  # the backend of a model that only moves data
UNDECIDED = (
    "The default judge cannot tell a right answer of this quantized model from that of a damaged layer. "
    "Give it top_k, or a dataset with min_accuracy. If it is no classifier, give it min_cosine or a tolerance"
)
UNDECIDED_IN_HALF = (
    "Half precision changes this model's answers by more than the default judge allows. Give it real inputs, "
    "top_k, min_cosine, or a dataset with min_accuracy. Or have your app compute in floats, and name that in backends"
)
WORST_FIRST = (Verdict.CRASHED, Verdict.INCOMPLETE, Verdict.FAILED, Verdict.UNSUPPORTED)


def run_models(check: Check, execute: Execute, *, emulated: bool = False, scorer: Scorer | None = None) -> CheckResult:
    models: list[ModelResult] = []
    logs = []
    for run in check.models:
        if sum(model.verdict == Verdict.INCOMPLETE for model in models) >= MOST_TIMEOUTS:
            models.append(_result(run, Verdict.NOT_RUN, f"{MOST_TIMEOUTS} earlier runs timed out"))
            continue
        model, log = run_model(check, run, execute, emulated=emulated)
        models.append(scorer.judged(run, model) if scorer and run.dataset and model.median_ms is not None else model)
        logs.append(log)
    notes = [run.note for run in check.models]
    notes += [
        f"{run.backend} takes no operator of {run.name}, which ran on {run.fallback}"
        for run, model in zip(check.models, models, strict=True)
        if _fell_back(model)
    ]
    notes += scorer.notes if scorer else []
    return _summary(models, logs, list(dict.fromkeys(notes)))


def run_model(check: Check, run: ModelRun, execute: Execute, *, emulated: bool) -> tuple[ModelResult, str]:
    """The result, and an excerpt of the log."""
    threads = [f"--threads={run.threads}"] if run.threads else []
    execution = execute([run.backend, run.folder, str(run.runs), *run.tolerances, *threads])
    ended = judge_command(check, execution)
    if not ended.acceptable:
        return _result(run, ended.verdict, ended.reason), ended.log
    return _judge(run, read_line(execution.log.read_bytes(), run.runs), emulated), ended.log


def compared(result: CheckResult, live: str, live_models: list[ModelResult]) -> CheckResult:
    """The result, with the figures that the release `live` had for the same runs, unless they are these very ones."""
    if result.cached and result.models == live_models:
        return result
    figures = {m.label: {"release": live, **m.figures} for m in live_models if m.verdict == Verdict.PASSED}
    models = [dataclasses.replace(model, live=figures.get(model.label)) for model in result.models]
    return dataclasses.replace(result, models=models)


def _result(run: ModelRun, verdict: Verdict, reason: str = "") -> ModelResult:
    return ModelResult(run.name, run.backend, run.optional, verdict, reason, threads=run.threads)


def _judge(run: ModelRun, found: Measured | Unsupported | Fault, emulated: bool) -> ModelResult:
    if isinstance(found, Fault):
        return _result(run, Verdict.FAILED, found.reason)
    if isinstance(found, Unsupported):
        return _result(run, Verdict.UNSUPPORTED, f"The backend lacks {found.operators}")
    if _fell_back(found) and not run.fallback:
        return _result(run, Verdict.UNSUPPORTED, "The backend takes none of its operators")
    timings = sorted(found.microseconds)
    median_ms, peak_mb = round(statistics.median(timings) / 1000, 3), round(found.peak_kb / 1024, 3)
    reason = ". ".join(_faults(run, found, median_ms, peak_mb, emulated))
    return dataclasses.replace(
        _result(run, Verdict.FAILED if reason else Verdict.PASSED, reason),
        largest_error=found.largest_error,
        median_ms=median_ms,
        p95_ms=round(timings[math.ceil(len(timings) * 95 / 100) - 1] / 1000, 3),
        peak_mb=peak_mb,
        delegated=found.delegated,
        operators=found.operators,
    )


def _fell_back(run: Measured | ModelResult) -> bool:
    """Whether the backend is a delegate that took none of the model's operators."""
    return run.operators > 0 and run.delegated == 0


def _faults(run: ModelRun, found: Measured, median_ms: float, peak_mb: float, emulated: bool) -> Iterator[str]:
    if found.backend not in (run.fallback if _fell_back(found) else run.backend, NO_WORK):
        yield f"It ran on {found.backend}, not on {run.backend}"
    if found.not_finite:
        yield f"NaN or infinity in {found.not_finite:,} of its values"
    if found.wrong:
        yield f"The tolerance is exceeded in {found.wrong:,} of its values, by errors up to {found.largest_error:.3g}"
    if found.misranked:
        yield f"Its best class and the expected one are too far apart for top_k in {found.misranked:,} of its rows"
    if found.unlike:
        yield f"Its cosine similarity, {1 - found.cosine_distance:.4g}, is under min_cosine"
    is_wrong = found.not_finite or found.wrong or found.misranked or found.unlike
    if found.undecided and not is_wrong and not run.min_accuracy:  # with that limit, the accuracy decides
        yield UNDECIDED_IN_HALF if run.is_in_half else UNDECIDED
    if is_wrong and run.is_in_half:
        yield "If it passes in floats, have your app turn half precision off, and name only that backend in backends"
    if 0 < run.max_latency_ms < median_ms:
        mark = " (emulated)" if emulated else ""
        yield f"Its median latency, {median_ms:g} ms{mark}, is over the {run.max_latency_ms:g} ms budget"
    if 0 < run.max_memory_mb < peak_mb:
        yield f"Its peak memory, {peak_mb:g} MB, is over the {run.max_memory_mb:g} MB budget"


def _counted_as(model: ModelResult) -> str:
    if model.verdict == Verdict.UNSUPPORTED and model.optional:
        return Verdict.SKIPPED
    return Verdict.FAILED if model.verdict in WORST_FIRST else model.verdict


def _summary(models: list[ModelResult], logs: list[str], notes: list[str]) -> CheckResult:
    tally = Counter(map(_counted_as, models))
    counts: dict[str, int | None] = {name: tally[name] for name in ("passed", "failed", "skipped", "not_run")}
    skipped = _skipped([model for model in models if _counted_as(model) == Verdict.SKIPPED])
    bad = [model for model in models if _counted_as(model) == Verdict.FAILED]
    bad.sort(key=lambda model: WORST_FIRST.index(model.verdict))
    if bad:
        more = f" (and {len(bad) - 1} more)" if bad[1:] else ""
        verdict, reasons = bad[0].verdict, [f"{bad[0].label}{more}: {bad[0].reason}", skipped]
    elif tally[Verdict.PASSED]:
        verdict, reasons = Verdict.PASSED, [skipped]
    else:
        verdict, reasons = Verdict.EMPTY, ["No model ran", skipped]
    failures = [{"name": model.label, "message": model.reason} for model in bad]
    log = logs[models.index(bad[0])] if bad else ""
    return CheckResult(verdict, ". ".join(filter(None, [*reasons, *notes])), counts, failures, log, models=models)


def _skipped(models: list[ModelResult]) -> str:
    lacking = defaultdict(list)
    for model in models:
        lacking[model.reason].append(model.label)
    text = ". ".join(f"{reason}, so {', '.join(names)} did not run" for reason, names in lacking.items())
    return text if len(text) <= MOST_REASON else f"{text[: MOST_REASON - 3]}..."
