"""From boards, or from a task's arguments, to what a build is asked for."""

from __future__ import annotations

import collections
import dataclasses
from pathlib import Path

from ...module_utils.errors import CrossfleetError
from ..building import armv6
from ..building.progress import Goal, Want
from ..fleet.errors import BoardError, Unreachable
from ..fleet.probe import Probe
from ..output import saved
from ..schema.base import MAX_FAULTS, Field, Model
from ..schema.values import Name, Text
from . import boards
from .boards import BOARD, KnownBoard
from .build_steps.job import BuildJob
from .settings import build_variables, builder_of, stacks_and_target
from .task import Task, TaskResult


class OneLibrary(Model):
    """What a library's role asks for."""

    name: Name
    target: Name
    options: dict[str, object] = Field({})  # None where the role was given no value


class JobArguments(Model):
    """What the role `builder` asks for."""

    goal: Goal
    boards: list[Text]
    output_dir: Path
    library: OneLibrary | None = None


class RoleArguments(Model):
    job: JobArguments


def job_of_the_role(task: Task, args: JobArguments) -> BuildJob:
    job = BuildJob(args.goal, [], build_variables(task, builder_of(task)), args.output_dir)
    job = _for_library(job, args.library) if args.library else for_boards(task, job, args.boards)
    job.require_known_names()
    return _for_sdks(job) if args.goal == Goal.SDKS else job


def for_boards(task: Task, job: BuildJob, names: list[str]) -> BuildJob:
    """The job with the stacks of boards that have been probed. With no boards, it has those of the play's host."""
    if saved.problems(job.output_dir):  # an earlier step has failed, so the report says that at once
        return job
    job = dataclasses.replace(job, is_for_every_board=set(names) >= set(task.variables.group("boards")))
    if not names:
        stacks, target = stacks_and_target(task, job.variables.apps)
        return dataclasses.replace(job, wants=[Want(stack, target) for stack in stacks])
    known = [_probed(task, name) for name in names]
    _refuse_what_cannot_be_built(task, job, known)
    profiles = [each.profile for each in known if each.profile.target and not each.refusal]
    wants = [Want(stack, profile.target) for profile in profiles for stack in profile.stacks]
    pins = {name for each in known for name in each.profile.pins.values()}
    pythons = collections.defaultdict(list)
    for profile in profiles:
        for stack in profile.stacks:
            pythons[stack, profile.target].append(profile.found.python if isinstance(profile.found, Probe) else "")
    return dataclasses.replace(job, wants=list(dict.fromkeys(wants)), pins=sorted(pins), pythons=dict(pythons))


def require_every_board(task: Task, args: RoleArguments) -> TaskResult:
    """Fail a build that has left a board out."""
    names = args.job.boards
    if reasons := [f"{name}: {reason}" for name in names if (reason := _why_left_out(task, name))]:
        heading = f"Nothing was made for {len(reasons)} of {len(names)} boards."
        raise CrossfleetError("\n".join([heading, *reasons[:MAX_FAULTS]]))
    return {}


def _probed(task: Task, name: str) -> KnownBoard:
    known = task.record.find(BOARD, name)
    if not known:
        raise CrossfleetError(f"Nothing is known of the board {name}. Run crossfleet.arm.board_facts on it first.")
    return known


def _refuse_what_cannot_be_built(task: Task, job: BuildJob, known: list[KnownBoard]) -> None:
    """Refuse each board whose CPU is too little for its stacks, so that the rest of the fleet carries on."""
    catalog = job.catalog
    for each in known:
        profile = each.profile
        if each.refusal or not (profile.target and each.is_target_probed):
            continue
        try:
            for stack in profile.stacks:
                armv6.check_wanted(stack, job.variables.apps.get(stack), catalog.targets[profile.target], catalog)
        except CrossfleetError as error:
            each.refusal = str(error)
            task.record.put(BOARD, profile.name, each)
            task.trouble(profile.name, each.refusal)


def _why_left_out(task: Task, name: str) -> str:
    known = _probed(task, name)
    if known.profile.target and not known.refusal:
        return ""
    try:
        boards.known_profile(task, name).probe()
    except Unreachable as error:
        return f"Its target is not known. Switch it on, or set crossfleet_target for it. {error}"
    except BoardError as error:
        return str(error)
    return ""


def _for_library(job: BuildJob, library: OneLibrary) -> BuildJob:
    """The job with one library, whose options from its role beat those in crossfleet_options."""
    options = job.variables.options
    if given := {name: value for name, value in library.options.items() if value is not None}:
        options = options | {library.name: options.get(library.name, {}) | given}
    variables = job.variables.model_copy(update={"options": options})
    return dataclasses.replace(job, wants=[Want(library.name, library.target)], variables=variables)


def _for_sdks(job: BuildJob) -> BuildJob:
    """The job with each app replaced by the stack that it uses."""
    stack_of = {name: app.stack for name, app in job.variables.apps.items()}
    wants = [Want(name, want.target) for want in job.wants if (name := stack_of.get(want.name, want.name))]
    if job.wants and not wants:
        raise CrossfleetError("The apps use no stack, so there is no SDK. Name a stack in crossfleet_stacks.")
    return dataclasses.replace(job, wants=list(dict.fromkeys(wants)))
