"""The module `distribution`: build stacks and apps for targets, and bring them to the output folder."""

from __future__ import annotations

import dataclasses

from ...module_utils.errors import CrossfleetError
from ...module_utils.files import locked
from ..building.progress import Goal, Plan, Want
from ..manifest import read_manifest
from ..output.chosen import Choices
from ..output.folder import DistributionFiles, OutputFolder, distribution_name
from ..schema.base import Field, Model
from ..schema.values import CommaList, Names, Text
from . import build, team, wants
from .boards import BOARD
from .build_steps.job import BuildJob
from .settings import (
    build_variables,
    builder_of,
    output_path,
    require_known_variables,
    set_by_the_play,
    stacks_and_target,
)
from .task import Task, TaskResult

_CALLED_BY_THE_ROLE = "__builder_is_the_caller"  # which has prepared the builder with the inventory's variables


class DistributionOptions(Model):
    name: Names | None = Field(None, min_length=1)
    target: Names | None = Field(None, min_length=1)
    boards: CommaList | None = None
    output_dir: Text | None = None


def build_distributions(task: Task, args: DistributionOptions) -> TaskResult:
    if args.boards is not None and (args.name or args.target):
        raise CrossfleetError("The boards decide what is built for them. Give `boards`, or else `name` and `target`.")
    if not task.connection.delegate and _is_a_board(task):
        raise CrossfleetError(
            f"This task would build on the board {task.host}. Add delegate_to: localhost, or name another builder."
        )
    require_known_variables(task)
    job = _job(task, args)
    job.require_known_names()
    # Each host of a play runs this task. The first builds, and the others then find the work done.
    with locked(task.record.path("distribution")):
        plan, changed = build.carry_out(task, job)
        _note_choices(task, job, args.boards)
        team.share_builds(task, job.output_dir, [(want.name, want.target) for want in job.wants])
        result: TaskResult = {"changed": changed, "distributions": [_returned(task, plan, each) for each in job.wants]}
    if task.diff_mode and plan.distributions:
        result["diff"] = {"prepared": "".join(f"+ {each.name}\n" for each in plan.distributions)}
    return result


def _note_choices(task: Task, job: BuildJob, boards: list[str] | None) -> None:
    """Two boards may have other projects under one name, and each must get the build that its own task has made."""
    choices = Choices(task.record, job.output_dir)
    for want in job.wants:
        chosen = choices.find(want.name, want.target)
        if boards is None and _is_a_board(task) and chosen:
            choices.choose(want.name, want.target, chosen, task.host)
        else:
            choices.forget_own(want.name, want.target, task.variables.group("all"))
    if task.check_mode:  # which chooses no build that exists
        return
    of_boards = [
        stack for name in boards or [] if (known := task.record.find(BOARD, name)) for stack in known.profile.stacks
    ]
    for stack in {*(want.name for want in job.wants), *of_boards}:
        choices.note_asked_for(stack)


def _is_a_board(task: Task) -> bool:
    was_probed = task.record.find(BOARD, task.host) is not None
    return was_probed or task.host in task.variables.group("boards")


def _job(task: Task, args: DistributionOptions) -> BuildJob:
    given = {} if task.variables.has(_CALLED_BY_THE_ROLE) else set_by_the_play(task)
    if args.boards is None and task.variables.has("crossfleet_apps"):
        given["crossfleet_apps"] = task.variables.get("crossfleet_apps")
    variables = build_variables(task, builder_of(task), given)
    output_dir = args.output_dir or task.variables.get("crossfleet_output_dir", "out")
    job = BuildJob(Goal.DISTRIBUTIONS, [], variables, output_path(str(output_dir)))
    if args.boards is not None:
        return wants.for_boards(task, job, args.boards)

    own_stacks, own_target = stacks_and_target(task, variables.apps)
    known = task.record.find(BOARD, task.host)
    if known and not own_target:
        own_target = known.profile.target
    if not (args.target or own_target):
        raise CrossfleetError(
            "The target is not known. Give `target`, set crossfleet_target, or run crossfleet.arm.board_facts first."
        )
    wanted = [Want(stack, target) for target in args.target or [own_target] for stack in args.name or own_stacks]
    return dataclasses.replace(job, wants=wanted, pins=list(known.profile.pins.values()) if known else [])


def _returned(task: Task, plan: Plan, want: Want) -> dict[str, object]:
    files = DistributionFiles(OutputFolder(plan.settings.output_dir).manifest(want.name, want.target))
    is_new = any(Want(each.stack, each.target.name) == want for each in plan.distributions)
    return {
        "name": want.name,
        "target": want.target,
        "release": _release(Choices(task.record, plan.settings.output_dir), want, files),
        "version": plan.provenance[distribution_name(want.name, want.target)].version,
        "is_new": is_new,
        "archive": str(files.archive),
        "manifest": str(files.manifest),
        "sbom": str(files.sbom),
    }


def _release(choices: Choices, want: Want, files: DistributionFiles) -> str:
    """The release that this run ships, whatever another run has put in dist. Check mode chooses only unbuilt ones."""
    chosen = choices.find(want.name, want.target)
    return chosen.release if chosen else read_manifest(files.manifest).release
