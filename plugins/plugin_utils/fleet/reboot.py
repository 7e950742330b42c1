"""Restarting a board, and waiting until it and its services are back."""

from __future__ import annotations

import contextlib
import time

from .board import Call
from .errors import BoardError, Refused, Unreachable
from .probe import Probe, probe_board
from .profile import note_boots, note_states
from .root import why_no_root
from .services import STEADY_SECONDS
from .session import BoardSession
from .status import require_services

_PAUSE_SECONDS = 3


def restart(session: BoardSession) -> None:
    """Under the lock, so that no deploy is cut short. The boot ends that lock."""
    with session.locked() as lease:
        session.login = session.board.run("describe_access").text("user")
        if reason := why_no_root(session):
            raise Refused(f"A reboot needs root ({reason}). Use a login with sudo, and -K if that takes a password.")
        session.changed, lease.is_held = True, False
        with contextlib.suppress(Unreachable):  # it may be gone before it has answered
            session.board.run_as_root([Call.of("restart_board")], session.login)


def await_return(session: BoardSession, seconds: int) -> None:
    """The services of all its live stacks count, whether the run is for those or not."""
    before = session.profile.probe()
    stacks = list(dict.fromkeys([*session.profile.stacks, *before.live_stacks]))
    deadline, probe = time.monotonic() + seconds, None
    while time.monotonic() < deadline and not (probe and _is_well(probe)):
        time.sleep(_PAUSE_SECONDS)
        with contextlib.suppress(BoardError):
            found = probe_board(session.board, stacks)
            probe = found if found.boot != before.boot else None
    if not probe:
        raise Unreachable(
            f"The board has not come back in {seconds} s. Look at it, or raise crossfleet_reboot_timeout. "
            "If config.txt has changed, its card has the old one as config.txt.before-crossfleet."
        )
    if _is_well(probe) and any(state.services for state in probe.stacks.values()):
        time.sleep(STEADY_SECONDS)  # a service that has only just started may yet fail
        probe = probe_board(session.board, stacks)

    shown = {stack: state for stack, state in probe.stacks.items() if state.services or stack in session.profile.stacks}
    note_states(session.result, shown)
    note_boots(session.result, probe.system)
    require_services(session, shown)


def _is_well(probe: Probe) -> bool:
    return all(service.is_well for state in probe.stacks.values() for service in state.services.values())
