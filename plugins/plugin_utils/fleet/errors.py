"""The ways in which work on one board ends early. Each is a status in the report."""

from __future__ import annotations

from ...module_utils.errors import CrossfleetError


class BoardError(CrossfleetError):
    status = "failed"

    def __init__(self, reason: str, log: str = "") -> None:
        super().__init__(reason)
        self.log = log


class Unreachable(BoardError):
    status = "unreachable"


class Refused(BoardError):
    status = "refused"


class RolledBack(BoardError):
    status = "rolled_back"


class NotReached(BoardError):
    status = "not_reached"
