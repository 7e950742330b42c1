"""Run the models on every runtime that each board can have, and rank the runs."""

from __future__ import annotations

import dataclasses
from pathlib import Path

from ...module_utils.errors import CrossfleetError
from ...module_utils.plain import to_plain
from ..building import built_in, model_stacks, users
from ..fleet.benchmark import Benchmark
from ..fleet.distribution import Distribution
from ..fleet.errors import BoardError
from ..output.folder import OutputFolder
from ..output.trials import TRIALS, BoardTrials
from ..report import ranking
from ..schema.base import Model
from . import boards
from .boards import BOARD, KnownBoard
from .settings import board_settings, build_variables
from .task import NoArguments, Task, TaskResult
from .visits import BoardVisit

# Where a deploy checks a model, and what it must reach there, say nothing of where it is fastest.
_FOR_DEPLOYS = {
    *("stacks", "backends", "threads", "max_latency_ms", "max_memory_mb"),
    *("dataset", "min_accuracy", "max_accuracy_drop"),
}
# A manifest then gives a number of threads to each backend that has a choice, and to no other.
_ONE_THREAD = {"threads": [1]}


class BenchmarkArguments(Model):
    boards: list[str]
    output_dir: Path


def choose_runtimes(task: Task, args: BenchmarkArguments) -> TaskResult:
    """Have each board want every runtime that it can have for the models, in place of its own stacks."""
    builders = task.variables.group("builders") or ["localhost"]
    variables = build_variables(task, builders[0])
    if not variables.models:
        raise CrossfleetError("There is no model to measure. Name one in crossfleet_models; see docs/models.md.")
    catalog = users.extended(built_in.catalog(), variables)
    able = [name for name, stack in catalog.stacks.items() if stack.models]
    users.require("crossfleet_benchmark_stacks", "stack", variables.benchmark_stacks, able)
    formats = {model.format for model in variables.models.values()}
    for name in args.boards:
        profile = task.record.get(BOARD, name).profile
        target = profile.target
        users.require("crossfleet_target", "target", [target] if target else [], catalog.targets)
        stacks = model_stacks.runtimes_for(catalog, target, formats, variables.sources) if target else []
        chosen = [stack for stack in stacks if stack in (variables.benchmark_stacks or stacks)]
        task.record.put(BOARD, name, KnownBoard(dataclasses.replace(profile, stacks=chosen, pins={})))
    models = {name: each.model_dump(exclude=_FOR_DEPLOYS) | _ONE_THREAD for name, each in variables.models.items()}
    return {"models": to_plain(models), "output_dir": str(OutputFolder(args.output_dir).benchmark.path)}


def measure(task: Task, args: NoArguments) -> TaskResult:
    """Run the models on one board. What goes wrong is noted, for the ranking."""
    settings, profile = board_settings(task), boards.known_profile(task, task.host)
    profile = boards.with_builds(
        task, dataclasses.replace(profile, output_dir=OutputFolder(settings.output).benchmark.path)
    )
    visit = BoardVisit(task, settings, profile)
    if task.check_mode:
        return {"skipped": True, "msg": f"Would run the models on {', '.join(visit.profile.stacks) or 'nothing'}."}
    found = BoardTrials(task.host, emulated=visit.profile.emulated)
    try:
        _run_trials(visit, found)
    except CrossfleetError as error:
        found.faults.append(str(error))
    task.record.put(TRIALS, task.host, found)
    return {}


def rank(task: Task, args: BenchmarkArguments) -> TaskResult:
    if task.check_mode:
        return {"skipped": True, "msg": "Would rank the runs."}
    found = [task.record.get(TRIALS, name) for name in args.boards]
    page = ranking.write(found, args.output_dir)
    task.show(f"\n{ranking.table(found)}\n\nThe plots are in {page}\n")
    faults = ranking.faults(found)
    return {"failed": bool(faults), "msg": "\n".join(faults)}


def _run_trials(visit: BoardVisit, found: BoardTrials) -> None:
    profile, settings = visit.profile, visit.settings
    probe = profile.probe()
    found.kind = f"{probe.kind or 'An unknown board'}, {profile.target}"
    if not profile.stacks:
        raise BoardError(f"No runtime for the target {profile.target} takes these models.")
    distributions = [profile.latest(profile.output_dir, stack) for stack in profile.stacks]
    log = visit.task.record.path("log", profile.name)
    benchmark = Benchmark(visit.board(), probe, found, log, settings.check_timeout, visit.tell)
    benchmark.run(distributions, _single_threaded(distributions), settings.lock_wait)


def _single_threaded(distributions: list[Distribution]) -> set[str]:
    """The backends that have no number of threads to choose."""
    runs = [run for each in distributions for check in each.manifest.checks for run in check.models]
    return {run.backend for run in runs if not run.optional and not run.threads}
