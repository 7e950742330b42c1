"""Probing a board, and keeping what was learnt for the run's later tasks."""

from __future__ import annotations

import dataclasses
import re
import time
from dataclasses import dataclass

from ...module_utils.errors import CrossfleetError
from ...module_utils.files import value_sha256
from ..fleet.access import access_refusals
from ..fleet.board import Board
from ..fleet.checks import CheckOptions
from ..fleet.errors import BoardError, Failure
from ..fleet.model_choices import BackendChoice
from ..fleet.order import Hooks
from ..fleet.probe import probe_board
from ..fleet.profile import DeclaredApp, Profile
from ..output.chosen import Choices, ChosenBuild
from ..output.controller import controller_name
from ..output.record import Topic
from ..output.results import Status
from ..output.secrets import hide, secrets_in
from ..schema.releases import names_only_others, pins_of
from .settings import BoardSettings, is_emulated, typed_apps
from .task import Task

# The lab writes the settings for ssh only as it starts its first board.
_NOT_STARTED = re.compile("Connection refused|Can't open user config file")


@dataclass
class KnownBoard:
    profile: Profile
    settings_hash: str = ""  # of those that it was probed with; empty once a task may have changed the board
    is_target_probed: bool = False  # or else the inventory sets it
    refusal: str = ""  # why nothing can be built for it or, for `doctor`, why it could not be probed


BOARD = Topic("board", KnownBoard)
REPORTED = Topic("reported", bool)  # for a board that pulls, once its report has given it a result


def settings_hash(settings: BoardSettings) -> str:
    return value_sha256(repr(settings))


def declared_profile(task: Task, settings: BoardSettings) -> Profile:
    """What the inventory says of the play's host. The board is not asked."""
    if task.connection.delegate not in ("", task.host):
        raise CrossfleetError(
            f"This task works on the play's host, {task.host}, and cannot be delegated to {task.connection.delegate}. "
            "Put that board in the play's hosts."
        )
    return inventory_profile(task, settings)


def inventory_profile(task: Task, settings: BoardSettings) -> Profile:
    """For a task that does not connect to its host."""
    for stack in settings.stacks:
        if not re.fullmatch(r"\w[\w.-]*", stack, re.ASCII):
            raise CrossfleetError(f"'{stack}' cannot be a stack's name. Use letters, digits and underscores.")
    emulated = is_emulated(task)
    profile = Profile(
        name=task.host,
        stacks=settings.stacks,
        target=settings.target,
        emulated=emulated,
        checks=CheckOptions(
            settings.run_checks,
            settings.expected_failures,
            settings.split_tests,
            {name: BackendChoice(**each.model_dump()) for name, each in settings.model_choices.items()},
            emulated=emulated,
        ),
        allow_volatile_home=settings.allow_volatile_home,
        upload_limit=settings.upload_limit,
        output_dir=settings.output,
        keep_releases=settings.keep_releases,
        hooks=_hooks(settings),
    )
    _add_apps_and_secrets(task, profile)
    profile.pins = pins_of(settings.release, settings.stacks, profile.apps)
    profile.names_only_other_stacks = names_only_others(settings.release, settings.stacks)
    return profile


def probe(task: Task, profile: Profile) -> None:
    """Add to the profile what the board says of itself, or why it says nothing."""
    started = time.monotonic()
    try:
        needs = {name: app.access for name, app in profile.apps.items()}
        access = [name for own in needs.values() for name in own]
        subjects = {name: [wish.subject for wish in app.wishes] for name, app in profile.apps.items()}
        profile.found = probe_board(connect(task, profile), profile.stacks, access, subjects)
        profile.target = profile.target or profile.found.target
        profile.lacks_access = access_refusals(profile.found.user, profile.found.access, needs)
    except BoardError as error:
        profile.found = Failure(error.status, hide(str(error), profile.secrets), hide(error.log, profile.secrets))
    profile.seconds = time.monotonic() - started


def connect(task: Task, profile: Profile) -> Board:
    if profile.secrets or profile.stacks_with_unknown_secrets():
        task.connection.hide_output()
    return Board(
        task.connection.transport(),
        controller_name(),
        profile.upload_limit,
        has_program=profile.has_program,
        root_transport=task.connection.root_transport(),
    )


def known_profile(task: Task, name: str) -> Profile:
    """The profile of a board that an earlier task has probed, with the builds that the run has made for it since."""
    known = task.record.find(BOARD, name) or KnownBoard(Profile(name, []))
    if known.refusal:
        known.profile.found = Failure(Status.REFUSED, known.refusal)
    return with_builds(task, known.profile)


def with_builds(task: Task, profile: Profile) -> Profile:
    chosen = {stack: build for stack, build in _builds_of_the_run(task, profile).items() if build.release}
    choices = Choices(task.record, profile.output_dir)
    left_out = [stack for stack in profile.stacks if stack not in chosen and choices.is_asked_for(stack)]
    return dataclasses.replace(profile, chosen=chosen, left_out=left_out)


def unbuilt_stacks(task: Task, profile: Profile) -> list[str]:
    """In check mode, those of a board's stacks that would get a build which does not exist yet."""
    due = {stack: build for stack, build in _builds_of_the_run(task, profile).items() if not build.release}
    return [
        stack
        for stack in profile.stacks
        if stack in due and (stack not in profile.pins or profile.pins[stack] == due[stack].version)
    ]


def is_not_started(profile: Profile) -> bool:
    """Whether it is an emulated board that is not running."""
    found = profile.found
    return profile.emulated and isinstance(found, Failure) and bool(_NOT_STARTED.search(f"{found.reason} {found.log}"))


def _builds_of_the_run(task: Task, profile: Profile) -> dict[str, ChosenBuild]:
    choices = Choices(task.record, profile.output_dir)
    return {stack: build for stack in profile.stacks if (build := choices.find(stack, profile.target, profile.name))}


def _add_apps_and_secrets(task: Task, profile: Profile) -> None:
    """A fault in the apps stops only a deploy, so that a board can still be looked at and rolled back."""
    apps, fault = {}, ""
    try:
        if typed := typed_apps(task):
            apps = task.variables.render_apps(typed, profile.stacks)
    except CrossfleetError as error:
        fault = str(error)
    profile.secrets = task.variables.secrets()
    profile.apps = {name: _listing_secrets(app, profile.secrets) for name, app in apps.items()}
    profile.apps_fault = hide(fault, profile.secrets)


def _listing_secrets(app: DeclaredApp, secrets: list[str]) -> DeclaredApp:
    """The app's settings get a list of the secrets that are in them. The board is sent no other."""
    if not app.settings:
        return app
    readable = [wish.text for wish in app.wishes if wish.text and not wish.is_private]
    held = secrets_in("\n".join([*app.settings.files.values(), *readable]), secrets)
    return dataclasses.replace(app, settings=app.settings.with_secrets(held))


def _hooks(settings: BoardSettings) -> Hooks:
    commands = (settings.before_activate, settings.after_activate, settings.health_check)
    before, after, health = (command.replace("\r\n", "\n").strip() for command in commands)
    return Hooks(before, after, health, settings.hook_timeout)
