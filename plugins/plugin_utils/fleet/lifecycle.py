"""A service's log, starting and stopping it, and removing an app."""

from __future__ import annotations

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


def with_a_service(states: dict[str, StackState]) -> list[str]:
    stacks = [stack for stack, state in states.items() if state.service]
    if not stacks:
        raise BoardError(f"No service of {', '.join(states)} is on the board. Deploy one, or leave the board out.")
    return stacks


def journal(board: Board, stack: str, lines: int, since: str) -> str:
    """The end of a service's log, after what the board has kept of earlier boots."""
    options = [f"--since={since}"] if since else []
    current = board.run("read_journal", stack, MOST_LOG_BYTES, f"--lines={lines}", *options).text("log")
    kept = board.run("read_kept_logs", stack, lines, since)
    earlier = [f"{heading}\n{kept.text(kind)}" for kind, heading in _KEPT_LOGS.items() if kind in kept]
    return "\n".join([*earlier, "-- This boot --", current]) if earlier else current


def is_due(state: StackState, wanted: str) -> bool:
    """Whether the service must be touched to be "started", "stopped" or "restarted"."""
    already = {"started": Condition.RUNNING, "stopped": Condition.STOPPED}.get(wanted)
    return not (state.service and state.service.is_well and state.service.condition == already)


def set_services(session: BoardSession, wanted: str) -> None:
    with session.locked() as lease:
        stacks = with_a_service(lease.states)
        for stack in stacks:
            if lease.states[stack].pending is not None:
                raise BoardError(f"An activation of {stack} has not finished. Deploy again to finish it.")
        session.begin("service")
        session.changed = any(is_due(lease.states[stack], wanted) for stack in stacks)
        carry_out(session, service_order(lease.states, wanted, session.profile))
    require_services(session, lease.states)


def remove(session: BoardSession, *, with_data: bool) -> None:
    order = remove_order(session.profile.stacks, with_data=with_data)
    with session.locked() as lease:
        session.begin("remove")
        first = last = carry_out(session, order).report
        if lease.is_held:  # it has rescued releases, of which nothing may be left now
            last = carry_out(session, order).report
    for stack in session.profile.stacks:
        if f"{stack} found" not in first:
            session.result.notes.append(f"{stack} was not on the board.")
        elif f"{stack} left" in last:
            session.result.notes.append(f"~/crossfleet/{stack} is left, with the app's own files.")
        else:
            session.changed = True
