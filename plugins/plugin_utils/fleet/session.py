"""One board's turn, and the result that is saved however the turn ends."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from ...module_utils.errors import CrossfleetError
from ..output.history import Move
from ..output.record import Record
from ..output.results import BoardResult, Status
from .board import Board
from .errors import BoardError
from .lock import board_lock
from .profile import Profile, note_states
from .state import StackState

_SHARE_AT = {"admit": 0.02, "upload": 0.1, "check": 0.5, "activate": 0.9}


@dataclass
class BoardSession:
    board: Board
    profile: Profile
    record: Record
    lock_wait: int
    show: Callable[[str], None]
    result: BoardResult
    changed: bool = False
    replaced: dict[str, str] = field(default_factory=dict)  # for each stack that has moved, the revision that it had
    moves: dict[str, Move] = field(default_factory=dict)  # that it has set out to make, for the history
    progress: Callable[[str, float], None] = lambda state, share: None  # for a live line
    milestone: Callable[[str], None] = lambda state: None  # for a log too

    @contextlib.contextmanager
    def step(self, name: str) -> Iterator[None]:
        self.progress(name, _SHARE_AT.get(name, 0))
        started = time.monotonic()
        try:
            yield
        finally:
            self.result.seconds[name] = self.result.seconds.get(name, 0) + time.monotonic() - started

    @contextlib.contextmanager
    def locked(self) -> Iterator[dict[str, StackState]]:
        with board_lock(self.board, self.profile.stacks, self.lock_wait) as states:
            try:
                yield states
            finally:
                note_states(self.result, states)


@contextlib.contextmanager
def recording(result: BoardResult) -> Iterator[None]:
    """Make what goes wrong with one board its result, so that the others carry on."""
    try:
        yield
    except BoardError as error:
        result.status, result.reason, result.log = error.status, str(error), error.log
    except (CrossfleetError, OSError) as error:
        result.status, result.reason = Status.FAILED, str(error)


def require_acceptable(result: BoardResult) -> None:
    reasons = [
        f"{stack} {name} {check.verdict}: {check.reason}"
        for stack, entry in result.stacks.items()
        for name, check in entry.checks.items()
        if not check.acceptable
    ]
    if reasons:
        raise BoardError("; ".join(reasons))
