"""One controller at a time on a board. The board's side is board/lock.sh."""

from __future__ import annotations

import contextlib
import re
import time
from collections.abc import Iterator, Sequence

from ..output.controller import has_died_here
from .board import Board, Call, Reply
from .errors import BoardError, Refused, Unreachable
from .sets import BoardSets, parse_sets
from .state import StackState, parse_state

LEASE_SECONDS = 60


class Lease:
    """The lock, with what the board has last said of itself under it."""

    def __init__(self, board: Board, stacks: list[str], reply: Reply) -> None:
        self.board = board
        self.stacks = stacks
        self.is_held = True
        self.states: dict[str, StackState] = {}
        self.sets = BoardSets()
        self.chunks: dict[str, int] = {}  # how much of each has arrived
        self.read_states(reply)
        self.read_chunks(reply)

    def read_states(self, reply: Reply) -> None:
        self.states = {stack: parse_state(reply, stack) for stack in self.stacks}
        self.sets = parse_sets(reply, self.states)

    def read_chunks(self, reply: Reply) -> None:
        sizes = re.findall(r"(?am)^([\w.-]+@\w+) ([0-9]{1,18})$", reply.text("chunks"))
        self.chunks = {name: int(size) for name, size in sizes}


@contextlib.contextmanager
def board_lock(board: Board, stacks: list[str], wait: int, questions: Sequence[Call] = ()) -> Iterator[Lease]:
    """The questions are asked in the command that takes the lock, and the board has their answers."""
    reply = _claim(board, stacks, wait, questions)
    lease = Lease(board, stacks, reply)
    farewell = "unlock"
    try:
        yield lease
    except Unreachable:
        lease.is_held = False
        raise
    except Refused:
        if "new_root" in reply:
            farewell = "vacate"
        raise
    finally:
        if lease.is_held:
            with contextlib.suppress(BoardError):  # the lease then runs out by itself
                board.run(farewell)


def _claim(board: Board, stacks: list[str], wait: int, questions: Sequence[Call]) -> Reply:
    deadline = time.monotonic() + wait
    dead = ""
    while "busy" in (reply := board.prefetch(Call.of("claim", LEASE_SECONDS, dead, *stacks), questions)):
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
    return reply
