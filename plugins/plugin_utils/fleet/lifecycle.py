"""A service's log, starting and stopping it, and removing an app."""

from __future__ import annotations

from collections.abc import Mapping

from ..output.history import Move
from ..schema.names import unknown
from . import root
from .board import Board
from .client import carry_out
from .errors import BoardError
from .orders import remove_order, service_order
from .services import Condition
from .session import BoardSession
from .state import StackState
from .status import require_services

MOST_LOG_BYTES = 64 << 20
_KEPT_LOGS = {"crash": "-- The last crash, in an earlier boot --", "last": "-- The last stop, in an earlier boot --"}


def chosen_services(states: Mapping[str, StackState], only: str = "") -> list[tuple[str, str]]:
    """The stack and the name of each live service, or of each that is called `only`."""
    every = [(stack, name) for stack, state in states.items() for name in state.services]
    if not every:
        raise BoardError(f"No service of {', '.join(states)} is on the board. Deploy one, or leave the board out.")
    chosen = [(stack, name) for stack, name in every if only in ("", name)]
    if not chosen:
        raise BoardError(f"crossfleet_service: {unknown('service', only, [name for _, name in every])}")
    return chosen


def journal(board: Board, stack: str, name: str, lines: int, since: str) -> str:
    """The end of a service's log, after what the board has kept of earlier boots."""
    options = [f"--since={since}"] if since else []
    current = board.run("read_journal", stack, name, MOST_LOG_BYTES, f"--lines={lines}", *options).text("log")
    kept = board.run("read_kept_logs", stack, name, lines, since)
    earlier = [f"{heading}\n{kept.text(kind)}" for kind, heading in _KEPT_LOGS.items() if kind in kept]
    return "\n".join([*earlier, "-- This boot --", current]) if earlier else current


def due_stacks(states: Mapping[str, StackState], wanted: str, only: str = "") -> list[str]:
    """Those with a service that must be touched to be "started", "stopped" or "restarted"."""
    already = {"started": [Condition.RUNNING, Condition.SCHEDULED], "stopped": [Condition.STOPPED]}.get(wanted, [])
    services = [(stack, states[stack].services[name]) for stack, name in chosen_services(states, only)]
    return list(dict.fromkeys(stack for stack, each in services if not each.is_well or each.condition not in already))


def set_services(session: BoardSession, wanted: str, only: str = "") -> None:
    with session.locked() as lease:
        states = {stack: lease.states[stack] for stack, _ in chosen_services(lease.states, only)}
        for stack, state in states.items():
            if state.pending is not None:
                raise BoardError(f"An activation of {stack} has not finished. Deploy again to finish it.")
        session.begin("service")
        session.changed = bool(due_stacks(states, wanted, only))
        carry_out(session, service_order(states, wanted, session.profile, only))
    require_services(session, lease.states)


def remove(session: BoardSession, *, with_data: bool) -> None:
    order = remove_order(session.profile.stacks, with_data=with_data)
    with session.locked() as lease:
        lease.sets.require_together(dict.fromkeys(session.profile.stacks, ""))
        changes = root.find_changes(session, {stack: [] for stack in session.profile.stacks})
        root.require_root(session, changes)
        session.begin("remove")
        session.moves = {stack: Move(state.revision, "") for stack, state in lease.states.items() if state.live}
        first = last = carry_out(session, order, then_unlock=not changes).report
        if lease.is_held:  # it may have rescued releases, of which nothing may be left now
            last = carry_out(session, order, then_unlock=not changes).report
        root.undo_for_good(session, session.profile.stacks)
    for stack in session.profile.stacks:
        if f"{stack} found" not in first:
            session.result.notes.append(f"{stack} was not on the board.")
        elif f"{stack} left" in last:
            session.result.notes.append(f"~/crossfleet/{stack} is left, with the app's own files.")
        else:
            session.changed = True
