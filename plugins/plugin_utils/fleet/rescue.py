"""What an app or a person wrote in a release or its settings outlives them. The board's side is board/prune.sh."""

from __future__ import annotations

import re

from .board import Reply
from .distribution import Distribution
from .drift import compare, listing_call, parse_listing
from .records import parse_record
from .revisions import HASH
from .session import BoardSession


def finish_rescues(session: BoardSession, report: Reply) -> None:
    """Say what an order has rescued. Where that is a whole release, first delete the files that its manifest has."""
    for section, manifest in report.items():
        found = re.fullmatch(rf"(\S+) (rescued/({HASH})\.[0-9]{{1,9}})", section)
        if not found or found[1] not in session.lease.stacks:
            continue
        stack, folder, release = found.groups()
        recorded = parse_record(session, stack, release, manifest)
        is_left = _thin(session, folder, recorded) if recorded else True
        if is_left:
            session.result.notes.append(
                f"Files that were added or changed in {stack} on the board are now in ~/crossfleet/{stack}/{folder}."
            )


def rescued_bytes(session: BoardSession, stack: str) -> int:
    kilobytes = re.match(r"[0-9]{1,15}", session.board.run("measure", f"{stack}/rescued").text("sizes"))
    return int(kilobytes[0]) * 1024 if kilobytes else 0


def _thin(session: BoardSession, folder: str, recorded: Distribution) -> bool:
    """Return whether any file is left."""
    files = recorded.manifest.files
    listing = parse_listing(session.board.ask(listing_call(recorded.stack, folder)))
    changed = set(compare(listing, files).lacking)
    intact = [f"./{path}" for path, entry in files.items() if entry.type != "dir" and path not in changed]
    return "left" in session.board.run("thin", recorded.stack, folder, *intact)
