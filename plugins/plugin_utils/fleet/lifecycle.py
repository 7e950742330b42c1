"""A service's log, starting and stopping it, and removing an app."""

from __future__ import annotations

from .activation import restart
from .board import Board
from .errors import BoardError
from .prune import discard
from .services import Condition, settled
from .session import BoardSession
from .state import StackState
from .status import require_services

MOST_LOG_BYTES = 64 << 20


def with_a_service(states: dict[str, StackState]) -> list[str]:
    stacks = [stack for stack, state in states.items() if state.service]
    if not stacks:
        raise BoardError(f"No service of {', '.join(states)} is on the board. Deploy one, or leave the board out.")
    return stacks


def journal(board: Board, stack: str, lines: int, since: str) -> str:
    options = [f"--since={since}"] if since else []
    return board.run("journal", stack, MOST_LOG_BYTES, f"--lines={lines}", *options).text("log")


def is_due(state: StackState, wanted: str) -> bool:
    """Whether the service must be touched to be "started", "stopped" or "restarted"."""
    already = {"started": Condition.RUNNING, "stopped": Condition.STOPPED}.get(wanted)
    return not (state.service and state.service.is_well and state.service.condition == already)


def set_services(session: BoardSession, wanted: str) -> None:
    board = session.board
    with session.locked() as states, session.step("service"):
        for stack in with_a_service(states):
            state = states[stack]
            if state.pending is not None:
                raise BoardError(f"An activation of {stack} has not finished. Deploy again to finish it.")
            if not is_due(state, wanted):
                continue
            session.changed = True
            if wanted == "stopped":
                board.run("stop", stack)
                state.service, _ = settled(board, stack)
            else:
                restart(board, stack, state, session.profile.hooks)
        require_services(session, states)


def remove(session: BoardSession, *, with_data: bool) -> None:
    notes = session.result.notes
    with session.locked() as states, session.step("remove"):
        for stack, state in states.items():
            if "found" not in session.board.run("retire", stack):
                notes.append(f"{stack} was not on the board.")
                continue
            if state.folders and not with_data:
                discard(session, stack, state, state.folders)
            is_left = "left" in session.board.run("remove_stack", stack, "data" if with_data else "")
            if is_left:
                notes.append(f"~/crossfleet/{stack} is left, with the app's own files.")
            session.changed |= bool(state.releases) or not is_left
            states[stack] = StackState()
