"""List all that is wrong with the controller, the inventory, the builds, the builder and the boards."""

from __future__ import annotations

import contextlib
import dataclasses

from ...module_utils.builder.requests import Describe, ExamineBuilder, TryImitating
from ...module_utils.errors import CrossfleetError
from .. import inventory
from ..building import built_in, users
from ..building.progress import Goal, Want
from ..doctor import boards as of_boards
from ..doctor import builder as of_builder
from ..doctor import controller as of_controller
from ..doctor.findings import Finding, listing
from ..fleet.profile import Profile
from ..output.console import NOTED, SUMMED_UP
from ..report.text import plural
from ..schema.base import Model
from ..schema.variables import BuildVariables
from . import boards, start
from .boards import BOARD, KnownBoard
from .build_steps import builder, dry_run
from .build_steps.job import BuildJob
from .settings import builder_of, host_variables, output_path
from .task import Task, TaskResult

# For a board whose target is not known: what cannot be planned for any of these is wrong.
_LIKELY_TARGETS = ("armhf", "arm64")
_PLACES = ("crossfleet_output_dir", "crossfleet_cache_dir")


class UnprobedArguments(Model):
    message: str


class DoctorArguments(Model):
    boards: list[str]


def note_unprobed(task: Task, args: UnprobedArguments) -> TaskResult:
    """Keep, for the list, why a board could not even be probed."""
    task.record.put(BOARD, task.host, KnownBoard(Profile(task.host, []), refusal=args.message))
    return {NOTED: True}


def examine(task: Task, args: DoctorArguments) -> TaskResult:
    """List all that is wrong, and fail if anything is. The task runs on the builder, in check mode."""
    known = [task.record.get(BOARD, name) for name in args.boards]
    job = _sound_job(task)
    told = [task.hidden(fault) for fault in _inventory_faults(task, args.boards)]
    choices = _choices(job, known)
    job = dataclasses.replace(job, wants=[each[0] for each in choices])
    of_the_builder, does_answer = _examine_builder(task, job)
    is_whole = not told and set(args.boards) >= set(task.variables.group("boards"))
    is_whole = is_whole and not any(each.refusal for each in known)

    found = {"controller": of_controller.examine(job.output_dir), "inventory": list(map(Finding, told))}
    if does_answer:
        faults = dry_run.faults(task, dataclasses.replace(job, is_for_every_board=is_whole), choices)
        found["builds"] = [Finding(fault) for fault in faults if not _is_told(task.hidden(fault), told)]
    found[f"builder {builder_of(task)}"] = of_the_builder
    for each in known:
        found[f"board {each.profile.name}"] = _examine_board(each, job, told)

    task.show(f"\n{task.hidden(listing(found))}\n\n")
    count = sum(each.is_fault for own in found.values() for each in own)
    headline = f"Found {plural(count, 'problem')}." if count else "Found no problem."
    task.show(headline, "red" if count else "green")
    return {"failed": bool(count), "msg": headline, SUMMED_UP: True}


def _sound_job(task: Task) -> BuildJob:
    """A wrong variable is listed with the inventory. Its default stands in, so that the rest can be examined."""
    sound: dict[str, object] = {}
    for host in (*task.variables.group("boards")[:1], builder_of(task)):
        for name in BuildVariables.names():
            with contextlib.suppress(CrossfleetError):
                given = host_variables(task, host, [name])
                BuildVariables.read(given)
                sound |= given
    variables = BuildVariables.read(sound)
    try:
        users.extended(built_in.catalog(), variables)
    except CrossfleetError:
        variables = BuildVariables.read({name: sound[name] for name in sound if name in _PLACES})
    return BuildJob(Goal.DISTRIBUTIONS, [], variables, output_path(variables.output_dir))


def _inventory_faults(task: Task, names: list[str]) -> list[str]:
    try:
        on_boards, others = start.inventory_variables(task, names)
        if faults := inventory.faults(on_boards | others, built_in.catalog()):
            return faults
        start.check_whole(task, start.InventoryArguments(boards=names, builds=True), on_boards, others)
    except CrossfleetError as error:
        return [str(error)]
    return []


def _choices(job: BuildJob, known: list[KnownBoard]) -> list[tuple[Want, ...]]:
    """For each build that a board needs, the targets that it may be for. What is listed elsewhere is left out."""
    catalog = job.catalog
    choices = []
    profiles = [each.profile for each in known] or [Profile("", list(job.variables.apps))]  # apps may come first
    for profile in profiles:
        targets = [profile.target] if profile.target else _LIKELY_TARGETS
        for stack in profile.stacks:
            is_named = stack in (*catalog.stacks, *job.variables.apps) and targets[0] in catalog.targets
            if is_named and not of_boards.why_unbuildable(profile, stack, job.variables, catalog):
                choices.append(tuple(Want(stack, target) for target in targets))
    return list(dict.fromkeys(choices))


def _examine_builder(task: Task, job: BuildJob) -> tuple[list[Finding], bool]:
    """What is wrong with the builder, and whether it answers."""
    ask, known = task.connection.ask, job.catalog.targets
    try:
        with task.connection.catching_failures():
            described = ask(Describe(job.variables.cache_dir, builder.all_packages(job)))
            imitated = [known[name] for name in job.targets] if builder.may_imitate_boards(job) else []
            obstacle = ask(TryImitating(described.cache, imitated)) if imitated else None
            return of_builder.examine(described, ask(ExamineBuilder(described.cache)), obstacle), True
    except (CrossfleetError, OSError) as error:
        return [Finding.of(f"It cannot be asked, so the builds were not looked at: {error}")], False


def _examine_board(known: KnownBoard, job: BuildJob, told: list[str]) -> list[Finding]:
    if known.refusal and _is_told(known.refusal, told):
        return [Finding("It was not asked, since its variables are wrong.", is_fault=False)]
    if known.refusal:
        return [Finding(known.refusal)]
    is_started = not boards.is_not_started(known.profile)
    return of_boards.examine(known.profile, job.variables, job.catalog, job.output_dir, is_started=is_started)


def _is_told(fault: str, told: list[str]) -> bool:
    """Whether a fault is among those of the inventory."""
    first_line = fault.partition("\n")[0]
    return any(first_line in each for each in told)
