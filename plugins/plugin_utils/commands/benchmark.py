"""Run the models on every runtime that each board can have, and rank the runs."""

from __future__ import annotations

import dataclasses
from collections.abc import Collection, Mapping
from pathlib import Path

from ...module_utils.errors import CrossfleetError
from ...module_utils.plain import to_plain
from ..building import built_in, model_stacks, users
from ..fleet.benchmark import Benchmark
from ..fleet.distribution import Distribution
from ..fleet.errors import BoardError
from ..fleet.profile import Profile
from ..models import folders
from ..output.folder import OutputFolder
from ..output.trials import TRIALS, BoardTrials
from ..report import ranking, winners
from ..report.ranking_rows import rankings
from ..schema.base import Model
from ..schema.models import ModelSettings
from ..schema.stacks import ModelSupport
from ..schema.variables import BuildVariables
from . import boards
from .boards import BOARD, KnownBoard
from .settings import board_settings, build_variables, host_variables
from .task import NoArguments, Task, TaskResult
from .visits import BoardVisit

# Where a deploy checks a model, and what budgets it has there, say nothing of where it is fastest.
_FOR_DEPLOYS = {"stacks", "backends", "threads", "max_latency_ms", "max_memory_mb", "max_accuracy_drop", "runtime"}
# A manifest then gives a number of threads to each backend that has a choice, and to no other.
_ONE_THREAD = {"threads": [1]}


class BenchmarkArguments(Model):
    boards: list[str]
    output_dir: Path


@dataclasses.dataclass(frozen=True)
class Contestant:
    """A model, as the benchmark builds it."""

    settings: dict[str, object]
    stacks: list[str]  # that it can reach
    left_out: dict[str, str]  # why it cannot be converted for a stack


def choose_runtimes(task: Task, args: BenchmarkArguments) -> TaskResult:
    """Have each board want every runtime that it can have for the models, in place of its own stacks."""
    variables = _variables(task)
    if not variables.models:
        raise CrossfleetError("There is no model to measure. Name one in crossfleet_models; see docs/models.md.")
    catalog = users.extended(built_in.catalog(), variables)
    able = {name: stack.models for name, stack in catalog.stacks.items() if stack.models}
    users.require("crossfleet_benchmark_stacks", "stack", variables.benchmark_stacks, able)
    wanted = {name: support for name, support in able.items() if name in (variables.benchmark_stacks or able)}
    output_dir = OutputFolder(args.output_dir).benchmark.path
    contestants = {name: _contestant(name, model, wanted, output_dir) for name, model in variables.models.items()}
    reached = {stack for each in contestants.values() for stack in each.stacks}

    for name in args.boards:
        profile = task.record.get(BOARD, name).profile
        target = profile.target
        users.require("crossfleet_target", "target", [target] if target else [], catalog.targets)
        possible = model_stacks.runtimes_for(catalog, target, variables.sources) if target else []
        chosen = [stack for stack in possible if stack in reached]
        task.record.put(BOARD, name, KnownBoard(dataclasses.replace(profile, stacks=chosen, pins={})))
        found = BoardTrials(name, emulated=profile.emulated, other_stacks=_other_stacks(task, profile, able))
        found.left_out = [why for each in contestants.values() for why in each.left_out.values()]
        found.left_out += [
            f"{model} was not tried, since no runtime for the target {target} takes it."
            for model, each in contestants.items()
            if chosen and set(chosen).isdisjoint(each.stacks)
        ]
        task.record.put(TRIALS, name, found)
    models = {name: each.settings for name, each in contestants.items() if each.stacks}
    return {"models": to_plain(models), "output_dir": str(output_dir)}


def _variables(task: Task) -> BuildVariables:
    builders = task.variables.group("builders") or ["localhost"]
    return build_variables(task, builders[0])


def _contestant(name: str, model: ModelSettings, runtimes: Mapping[str, ModelSupport], output_dir: Path) -> Contestant:
    """A conversion that fails costs the model that runtime, and not the whole benchmark."""
    fitting = {stack: support for stack, support in runtimes.items() if support.takes(model.format)}

    def settings_for(stacks: list[str]) -> dict[str, object]:
        backends = sorted({backend for stack in stacks for backend in fitting[stack].backends})
        return model.model_dump(exclude=_FOR_DEPLOYS) | _ONE_THREAD | {"stacks": stacks, "backends": backends}

    left_out = {}
    settings = ModelSettings.model_validate(to_plain(settings_for(list(fitting))))
    for stack, support in fitting.items():
        if support.format != model.format:
            folders.users_model(output_dir, name, settings)  # a fault of the model itself stops the run
            try:
                folders.users_model(output_dir, name, settings, support.format)
            except CrossfleetError as error:
                left_out[stack] = f"{stack} was not tried. {error}"
    stacks = [stack for stack in fitting if stack not in left_out]
    return Contestant(settings_for(stacks), stacks, left_out)


def _other_stacks(task: Task, profile: Profile, runtimes: Collection[str]) -> list[str]:
    """Those that the board keeps, whichever runtime wins."""
    has_the_default = not (profile.apps or host_variables(task, profile.name, ["crossfleet_stacks"]))
    return [] if has_the_default else [stack for stack in profile.stacks if stack not in runtimes]


def measure(task: Task, args: NoArguments) -> TaskResult:
    """Run the models on one board. What goes wrong is noted, for the ranking."""
    settings, profile = board_settings(task), boards.known_profile(task, task.host)
    profile = boards.with_builds(
        task, dataclasses.replace(profile, output_dir=OutputFolder(settings.output).benchmark.path)
    )
    visit = BoardVisit(task, settings, profile)
    if task.check_mode:
        return {"skipped": True, "msg": f"Would run the models on {', '.join(visit.profile.stacks) or 'nothing'}."}
    found = task.record.get(TRIALS, task.host)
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
    lines = winners.inventory(found, rankings(found), _variables(task).models)
    page = ranking.write(found, args.output_dir, lines)
    task.show(f"\n{ranking.table(found)}\n\nThe plots are in {page}\n")
    if lines:
        path = OutputFolder(args.output_dir).benchmark_winners
        task.show(f"To choose the winners, add this to the inventory. It is also in {path}\n\n{lines}")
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
    benchmark = Benchmark(visit.board(), probe, found, log, settings.check_timeout, visit.tell, profile.output_dir)
    benchmark.run(distributions, _single_threaded(distributions), settings.lock_wait)


def _single_threaded(distributions: list[Distribution]) -> set[str]:
    """The backends that have no number of threads to choose."""
    runs = [run for each in distributions for check in each.manifest.checks for run in check.models]
    return {run.backend for run in runs if not run.optional and not run.threads}
