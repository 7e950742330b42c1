"""The module `release`: bring the stacks of one board to a state."""

from __future__ import annotations

import dataclasses
from typing import Annotated, Literal

from pydantic import BeforeValidator

from ...module_utils.errors import CrossfleetError
from ..schema.base import Field, Model
from ..schema.names import unknown
from ..schema.releases import Release
from ..schema.values import Names, Switch, Text
from ..schema.variables import BuildVariables, service_state
from . import boards
from .boards import BOARD
from .deploy import deploy_to
from .lifecycle import remove_from, set_services_of
from .rollback import roll_back, stacks_to_undo, undo
from .settings import BoardSettings, board_settings, is_in_a_wave, require_known_variables, typed_apps
from .status import verify_board
from .task import Task, TaskResult
from .visits import BoardVisit

ReleaseState = Literal["present", "absent", "rolled_back", "undone", "verified", "started", "stopped", "restarted"]


class ReleaseOptions(Model):
    name: Names | None = Field(None, min_length=1)
    state: Annotated[ReleaseState, BeforeValidator(service_state)] = "present"
    version: Release | None = None
    remove_data: Switch | None = None
    output_dir: Text | None = None
    use_facts: Switch = False


def bring_to_state(task: Task, args: ReleaseOptions) -> TaskResult:
    if args.state == "absent" and not args.name:
        raise CrossfleetError("With state: absent, give the apps or stacks that are to be removed in `name`.")
    if args.version is not None and args.state not in ("present", "rolled_back"):
        raise CrossfleetError(f"With state: {args.state}, a version has no meaning. Leave `version` out.")
    if args.remove_data is not None and args.state != "absent":
        raise CrossfleetError(f"With state: {args.state}, no data is removed. Leave `remove_data` out.")
    require_known_variables(task)
    settings = board_settings(
        task, stacks=args.name, release=args.version, remove_data=args.remove_data, output_dir=args.output_dir
    )
    if args.state == "undone":
        settings = settings.model_copy(update={"stacks": stacks_to_undo(task, settings.output, args.name)})
    visit = _begin(task, settings, use_facts=args.use_facts)
    if isinstance(args.version, dict):
        _require_known_names(task, args.version, settings)
    match args.state:
        case "present":
            return deploy_to(visit)
        case "absent":
            return remove_from(visit)
        case "rolled_back":
            return roll_back(visit)
        case "undone":
            return undo(visit)
        case "verified":
            return verify_board(visit)
        case "started" | "stopped" | "restarted":
            return set_services_of(visit, args.state, of_each=bool(args.name))


def _require_known_names(task: Task, versions: dict[str, str], settings: BoardSettings) -> None:
    known = [*settings.stacks, *BuildVariables.read({"crossfleet_apps": typed_apps(task)}).apps]
    for name in versions:
        if name not in known:
            raise CrossfleetError(f"version: {unknown('app or stack', name, known)}")


def _begin(task: Task, settings: BoardSettings, *, use_facts: bool) -> BoardVisit:
    """The probe of `board_facts` serves one task at most, since that task may change the board."""
    known = task.record.find(BOARD, task.host)
    if known and known.settings_hash and not task.check_mode:
        task.record.put(BOARD, task.host, dataclasses.replace(known, settings_hash=""))
    if not (use_facts and known and known.settings_hash == boards.settings_hash(settings)):
        return BoardVisit.probing(task, settings)
    # The apps' templates may read any variable of a user's task.
    if is_in_a_wave(task) or boards.declared_profile(task, settings).apps == known.profile.apps:
        return BoardVisit(task, settings, boards.known_profile(task, task.host))
    return BoardVisit.probing(task, settings)
