"""Pruning a board's releases: after a deploy, and before it if the card has no room."""

from __future__ import annotations

import re

from .admission import SPARE_KB, disk_needed, disk_refusal
from .distribution import Distribution
from .errors import Refused
from .rescue import finish_rescues
from .session import BoardSession
from .state import StackState


def prune(session: BoardSession, stack: str, state: StackState, keep: int, *also_keep: str) -> None:
    surplus = state.surplus(keep, *also_keep)
    if state.recovered:  # this run's result has it now
        surplus.append("recovered")
    if surplus:
        discard(session, stack, state, surplus)
        state.recovered = ""


def discard(session: BoardSession, stack: str, state: StackState, paths: list[str]) -> None:
    """Remove releases and settings, and keep what was written in them."""
    reply = session.board.run("prune", stack, *paths)
    state.forget(paths)
    session.changed = True
    finish_rescues(session, stack, reply)


def make_room(
    session: BoardSession, distributions: list[Distribution], states: dict[str, StackState], keep: int
) -> None:
    """Remove early what the deploy would remove once it had passed, but only if that makes enough room."""
    probe = session.profile.probe()
    needed = disk_needed(probe, distributions)
    lacking = needed + SPARE_KB - probe.free_kb
    if not needed or lacking <= 0:
        return

    def kept(each: Distribution, number: int) -> int:
        return number if each.release == states[each.stack].live else max(number - 1, 1)

    def surplus(number: int) -> list[str]:
        return [
            f"{each.stack}/{path}"
            for each in distributions
            for path in states[each.stack].surplus(kept(each, number), each.revision)
        ]

    reply = session.board.run("measure", *surplus(1)).text("sizes") if surplus(1) else ""
    sizes = {path: int(size) for size, path in re.findall(r"(?m)^([0-9]{1,18})\t(.*)$", reply)}
    if sum(sizes.get(path, 0) for path in surplus(keep)) < lacking:
        would_help = sum(sizes.values()) >= lacking
        raise Refused(disk_refusal(needed, probe) + " Or lower crossfleet_keep_releases." * would_help)
    for each in distributions:
        prune(session, each.stack, states[each.stack], kept(each, keep), each.revision)
    session.result.notes.append("Old releases were pruned before the upload, to make room.")
