"""Start, stop or restart one board's services, or take apps off it."""

from __future__ import annotations

import functools

from ..fleet.lifecycle import is_due, remove, set_services, with_a_service
from ..fleet.orders import describe, remove_order, service_order
from ..fleet.session import BoardSession
from ..output.history import Move
from .task import TaskResult
from .visits import BoardVisit


def set_services_of(visit: BoardVisit, wanted: str) -> TaskResult:
    """`wanted` is "started", "stopped" or "restarted"."""
    return visit.finish(visit.attempt(functools.partial(_set_services, wanted=wanted)))


def remove_from(visit: BoardVisit) -> TaskResult:
    return visit.finish(visit.attempt(_remove), "remove")


def _set_services(visit: BoardVisit, session: BoardSession, wanted: str) -> None:
    states = visit.profile.probe().stacks
    due = [stack for stack in with_a_service(states) if is_due(states[stack], wanted)]
    if not visit.task.check_mode:
        set_services(session, wanted)
    elif due:
        session.changed = True
        session.show(describe(service_order({stack: states[stack] for stack in due}, wanted, visit.profile), states))


def _remove(visit: BoardVisit, session: BoardSession) -> None:
    profile, with_data = visit.profile, visit.settings.remove_data
    profile.require_lasting_home()
    live = {stack: state.revision for stack, state in profile.probe().stacks.items() if state.live}
    if visit.task.check_mode:
        if live:
            session.changed = True
            session.show(describe(remove_order(list(live), with_data=with_data), profile.probe().stacks))
        return
    session.moves = {stack: Move(revision, "") for stack, revision in live.items()}
    for entry in session.result.stacks.values():
        entry.release = entry.version = ""
    remove(session, with_data=with_data)
    for stack in profile.apps:
        session.result.notes.append(f"The inventory still defines {stack}, so a deploy may bring it back.")
