"""The playbook `dev`: choose one app on one board, and hand them to the loop."""

from __future__ import annotations

import contextlib
import dataclasses

from ...module_utils.errors import CrossfleetError
from ..building.progress import Goal
from ..dev import program
from ..fleet.board import store_program
from ..fleet.profile import Profile
from ..output.record import Topic
from ..output.ssh import Ssh
from ..schema.base import Model
from . import boards, wants
from .build_steps.job import BuildJob
from .dev_loop import Loop
from .settings import board_settings, build_variables
from .task import NoArguments, Task, TaskResult
from .visits import BoardVisit

_SSH = Topic("dev_ssh", Ssh)


class DevArguments(Model):
    boards: list[str]


def choose(task: Task, args: DevArguments) -> TaskResult:
    if len(args.boards) != 1:
        raise CrossfleetError(
            f"dev works on one board, and this run has {len(args.boards)}. Add: --limit {args.boards[0]}"
        )
    return {}


def prepare_board(task: Task, args: NoArguments) -> TaskResult:
    """Do all that needs Ansible's connection to the board."""
    visit = BoardVisit.probing(task, board_settings(task))
    profile = visit.profile
    profile.probe()
    name = _app_of(profile)
    program.service_of(name, profile.apps[name], visit.settings.command.strip())
    if lacking := [app for app in profile.apps[name].uses if app not in profile.probe().sets.live]:
        raise CrossfleetError(f"{name} uses {lacking[0]}, which the board lacks. Deploy that first.")
    if profile.lacks_access:
        raise CrossfleetError(" ".join(profile.lacks_access))
    task.record.put(_SSH, task.host, task.connection.ssh())
    task.record.put(boards.BOARD, task.host, boards.KnownBoard(dataclasses.replace(profile, stacks=[name], pins={})))
    if not task.check_mode:
        store_program(visit.board())
    return {}


def _app_of(profile: Profile) -> str:
    if profile.apps_fault:
        raise CrossfleetError(profile.apps_fault)
    if not profile.apps:
        raise CrossfleetError("dev is for an app, and this board has none. Name one in crossfleet_apps.")
    name = next(iter(profile.apps))
    if len(profile.apps) > 1:
        raise CrossfleetError(
            f"dev works on one app, and the board has {', '.join(profile.apps)}. Add: -e crossfleet_stacks={name}"
        )
    if not profile.apps[name].path:
        raise CrossfleetError(f"{name} comes from git, so there is nothing to edit. Clone it, and give it a path.")
    return name


def develop(task: Task, args: NoArguments) -> TaskResult:
    """It runs on the controller with the board's variables, and ends only by a signal or a fault."""
    profile = boards.known_profile(task, task.host)
    if task.check_mode:
        return {"skipped": True, "msg": f"Would run {profile.stacks[0]} on {task.host} after each save."}
    settings = board_settings(task)
    job = BuildJob(Goal.DISTRIBUTIONS, [], build_variables(task, "localhost"), settings.output)
    job = dataclasses.replace(wants.for_boards(task, job, [task.host]), is_for_every_board=False)
    with task.display.ending_between_messages(), task.connection.environment(), contextlib.ExitStack() as ending:
        Loop(task, job, profile, task.record.get(_SSH, task.host), settings.command.strip(), ending).run()
    return {}
