"""One controller at a time on a board. The board's side is scripts/lock.sh."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Iterator

from ..output.controller import has_died_here
from .board import Board
from .errors import BoardError, Unreachable
from .state import StackState, parse_state

LEASE_SECONDS = 60


@contextlib.contextmanager
def board_lock(board: Board, stacks: list[str], wait: int) -> Iterator[dict[str, StackState]]:
    """Hold the lock, and yield the stacks as they are now that no one else can change them."""
    states = _claim(board, stacks, wait)
    reachable = True
    try:
        yield states
    except Unreachable:
        reachable = False
        raise
    finally:
        if reachable:
            with contextlib.suppress(BoardError):  # the lease then runs out by itself
                board.run("unlock")


def _claim(board: Board, stacks: list[str], wait: int) -> dict[str, StackState]:
    deadline = time.monotonic() + wait
    dead = ""
    while "busy" in (reply := board.run("claim", LEASE_SECONDS, dead, *stacks)):
        holder = reply.text("busy")
        if holder != dead and has_died_here(holder):
            dead = holder
        elif time.monotonic() < deadline:
            time.sleep(1)
        else:
            where = f", on {holder.partition(':')[0][:64]}," if holder else ""
            raise BoardError(
                f"Another controller{where} holds the board's lock. Run again when it has finished, "
                "or raise crossfleet_lock_wait."
            )
    return {stack: parse_state(reply, stack) for stack in stacks}
