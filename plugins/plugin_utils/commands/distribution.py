"""The module `distribution`: build stacks and apps for targets, and bring them to the output folder."""

from __future__ import annotations

import dataclasses

from ...module_utils.errors import CrossfleetError
from ...module_utils.files import locked
from ..building.progress import Goal, Plan, Want
from ..manifest import read_manifest
from ..output.folder import DistributionFiles, OutputFolder
from ..output.topics import CHOSEN_BUILDS
from ..schema.base import Field, Model
from ..schema.values import CommaList, Names, Text
from . import build, wants
from .boards import BOARD
from .build_steps.job import BuildJob
from .settings import build_variables, builder_of, output_path, own_build_variables, stacks_and_target
from .task import Task, TaskResult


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
    job = _job(task, args)
    job.require_known_names()
    # Each host of a play runs this task. The first builds, and the others then find the work done.
    with locked(task.record.path("distribution")):
        plan, changed = build.carry_out(task, job)
        result: TaskResult = {"changed": changed, "distributions": [_returned(task, plan, each) for each in job.wants]}
    if task.diff_mode and plan.distributions:
        result["diff"] = {"prepared": "".join(f"+ {each.name}\n" for each in plan.distributions)}
    return result


def _is_a_board(task: Task) -> bool:
    was_probed = task.record.find(BOARD, task.host) is not None
    return was_probed or task.host in task.variables.group("boards")


def _job(task: Task, args: DistributionOptions) -> BuildJob:
    is_for_the_host = args.boards is None
    variables = build_variables(task, builder_of(task), own_build_variables(task) if is_for_the_host else {})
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
        "release": _release(task, want, files),
        "version": plan.provenance[want.name].version,
        "is_new": is_new,
        "archive": str(files.archive),
        "manifest": str(files.manifest),
        "sbom": str(files.sbom),
    }


def _release(task: Task, want: Want, files: DistributionFiles) -> str:
    """The release that this run ships, whatever another run has put in dist. Check mode chooses only unbuilt ones."""
    chosen = task.record.find(CHOSEN_BUILDS, want.target) or {}
    return chosen[want.name].release if want.name in chosen else read_manifest(files.manifest).release
