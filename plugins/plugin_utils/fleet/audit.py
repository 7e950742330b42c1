"""Which of Debian's packages a board's live releases carry, by the manifests that came with them."""

from __future__ import annotations

import dataclasses
import re

from ...module_utils.security_updates import DebianPackage
from ..output.audits import LiveRelease
from .errors import BoardError
from .probe import probe_board
from .records import find_record
from .session import BoardSession

_PLAIN = re.compile(r"[a-z0-9][\w.+:~-]{0,199}", re.ASCII)


def live_releases(session: BoardSession) -> list[LiveRelease]:
    """With those that the inventory no longer has."""
    probe = session.profile.probe()
    if not set(probe.live_stacks) <= probe.stacks.keys():
        probe = probe_board(session.board, probe.live_stacks)
    found = []
    for stack, state in probe.stacks.items():
        if state.live:
            recorded = find_record(session, stack, state.live)
            if not recorded or not all(map(_is_plain, recorded.manifest.packages or [])):
                raise BoardError(f"The board's manifest of {stack} is damaged. Deploy that release again.")
            version = state.versions.get(state.live, "")
            found.append(LiveRelease(stack, state.live, version, recorded.manifest.packages))
    return found


def _is_plain(package: DebianPackage) -> bool:
    """They come from the board, and go into apt's settings."""
    return all(isinstance(value, str) and _PLAIN.fullmatch(value) for value in dataclasses.astuple(package))
