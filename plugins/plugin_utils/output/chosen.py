"""The builds that this run ships, whatever another run puts in dist meanwhile. The build half notes them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from .record import Record, Topic


@dataclass(frozen=True)
class ChosenBuild:
    release: str  # empty in check mode, for a build that a real run would make
    version: str


_CHOSEN = Topic("chosen build", ChosenBuild)
_ASKED_FOR = Topic("asked for", bool)
_EVERY_BOARD = ""


@dataclass(frozen=True)
class Choices:
    """Of one output folder. A board that has had a build made with its own variables gets that one."""

    record: Record
    output_dir: Path

    def choose(self, stack: str, target: str, build: ChosenBuild, board: str = _EVERY_BOARD) -> None:
        self.record.put(_CHOSEN, self._key(stack, target, board), build)

    def find(self, stack: str, target: str, board: str = _EVERY_BOARD) -> ChosenBuild | None:
        own = self.record.find(_CHOSEN, self._key(stack, target, board))
        return own or self.record.find(_CHOSEN, self._key(stack, target, _EVERY_BOARD))

    def forget_own(self, stack: str, target: str, boards: Iterable[str]) -> None:
        for board in boards:
            self.record.take(_CHOSEN, self._key(stack, target, board))

    def note_asked_for(self, stack: str) -> None:
        """From now on, an earlier run's build of the stack is not what the user means."""
        self.record.put(_ASKED_FOR, self._key(stack), True)

    def is_asked_for(self, stack: str) -> bool:
        return bool(self.record.find(_ASKED_FOR, self._key(stack)))

    def _key(self, *names: str) -> list[str]:
        return [str(self.output_dir), *names]
