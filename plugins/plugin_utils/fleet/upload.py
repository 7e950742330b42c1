"""Put a release on a board, beside the live one, sending only what the board lacks."""

from __future__ import annotations

import re
from pathlib import Path

from ..manifest import Entry
from .board import Board
from .distribution import Distribution
from .drift import Difference, find_difference
from .errors import BoardError
from .payload import payload
from .private_files import private_archive
from .records import find_record
from .rescue import finish_rescues
from .revisions import release_of, settings_of
from .session import BoardSession
from .settings import name_of_listing
from .state import StackState

ATTEMPTS = 3
MOST_DRIFT = 200  # paths in a result


def upload(session: BoardSession, distribution: Distribution, state: StackState) -> bool:
    """Leave the release on the board exactly as its manifest says. Return whether anything was sent."""
    stack, release = distribution.stack, distribution.release
    board, result = session.board, session.result.stacks[stack]
    if release == state.live and state.untouched:
        return False
    base, difference = _nearest(board, distribution, state)
    if base == release and difference:
        result.drift = difference.paths[:MOST_DRIFT]
        if not result.drift and find_record(session, stack, release):
            board.run("seal", stack, release, difference.fingerprint)
            return False

    state.was_repaired = release == state.live and bool(difference and difference.lacking)
    if not _transfer(session, distribution, state, base, difference):
        _seal(session, distribution, state)
    return True


def _seal(session: BoardSession, distribution: Distribution, state: StackState) -> None:
    """For a release in which, or in whose base, an app may have written during the upload."""
    board, stack, release = session.board, distribution.stack, distribution.release
    difference = find_difference(board, stack, release, distribution.manifest.files)
    if difference.paths and release != state.live:  # a live app would only write again
        _transfer(session, distribution, state, release, difference)
        difference = find_difference(board, stack, release, distribution.manifest.files)
    if not difference.paths:
        board.run("seal", stack, release, difference.fingerprint)


def _transfer(
    session: BoardSession, distribution: Distribution, state: StackState, base: str, difference: Difference | None
) -> bool:
    """Send what the base lacks, and make the release from the two. Return whether the board could seal it."""
    stack, release = distribution.stack, distribution.release
    board, result = session.board, session.result.stacks[stack]
    labels = [distribution.version, _lineage_to_note(distribution, state)]
    start = [distribution.manifest.archive.folder, base, difference.fingerprint if difference else ""]
    bad_patches: list[str] = []
    for attempt in range(ATTEMPTS):
        chunks = payload(session.record, distribution, difference, base, bad_patches)
        names = [chunk.name for chunk in chunks]
        arrived = _arrived(board, stack, names) if state.has_chunks or attempt else {}
        for number, chunk in enumerate(dict.fromkeys(chunks)):
            session.progress(f"uploading {stack}", 0.1 + 0.3 * number / len(chunks))
            result.bytes_sent += _send(board, stack, chunk, arrived.get(chunk.name, 0))
        session.progress(f"unpacking {stack}", 0.4)
        reply = board.run("unpack", stack, release, *labels, *start, *names)
        finish_rescues(session, stack, reply)
        bad_patches += reply.lines("bad_patches")
        if not (reply.text("corrupt") or reply.text("bad_patches")):
            state.releases = sorted({*state.releases, release})
            state.versions[release] = distribution.version or state.versions.get(release, "")
            _note_lineage(distribution, state)
            return "unsealed" not in reply
    raise BoardError(f"The upload arrived corrupt {ATTEMPTS} times. Check the board's card, memory and power supply.")


def lacks_version(distribution: Distribution, state: StackState) -> bool:
    return distribution.version not in ("", state.versions.get(distribution.release))


def upload_labels(board: Board, distribution: Distribution, state: StackState) -> bool:
    """Note the version and lineage of a release that the board had already. Return whether the version has changed."""
    version = distribution.version if lacks_version(distribution, state) else ""
    lineage = _lineage_to_note(distribution, state)
    if version or lineage:
        board.run("label", distribution.stack, distribution.release, version, lineage)
        _note_lineage(distribution, state)
    if version:
        state.versions[distribution.release] = version
    return bool(version)


def _lineage_to_note(distribution: Distribution, state: StackState) -> str:
    """Several commits can give one release. The board keeps the newest, or the one that brings other settings."""
    own, noted = distribution.lineage, state.lineages.get(distribution.release)
    if not own or own == noted:
        return ""
    brings_settings = distribution.release == state.live and distribution.revision != state.revision
    return own.text() if not noted or noted.is_older_than(own) or brings_settings else ""


def _note_lineage(distribution: Distribution, state: StackState) -> None:
    if distribution.lineage and _lineage_to_note(distribution, state):
        state.lineages[distribution.release] = distribution.lineage


def upload_settings(session: BoardSession, distribution: Distribution, state: StackState) -> bool:
    """Settings are small, and so are sent whole unless the board has them intact. Return whether they were sent."""
    settings = distribution.settings
    if not settings or _has_intact(session.board, distribution.stack, settings.name, state):
        return False
    reply = session.board.run("store_settings", distribution.stack, settings.name, data=private_archive(settings.files))
    finish_rescues(session, distribution.stack, reply)
    state.settings = sorted({*state.settings, settings.name})
    return True


def _has_intact(board: Board, stack: str, settings: str, state: StackState) -> bool:
    if settings == settings_of(state.revision):
        return not state.settings_drifted
    if settings not in state.settings:
        return False
    return name_of_listing(board.run("list_settings", stack, settings).lines("settings")) == settings


def _nearest(board: Board, distribution: Distribution, state: StackState) -> tuple[str, Difference | None]:
    """The release on the board to start from: this very one, the live one, or one that was tried since."""
    if distribution.release in state.releases:
        candidates = [distribution.release]
    else:
        history = [release_of(revision) for revision in state.history]
        candidates = history[:1] + [release for release in state.releases if release not in history][:1]
    if not candidates:
        return "", None
    files = distribution.manifest.files
    differences = {release: find_difference(board, distribution.stack, release, files) for release in candidates}
    return min(differences.items(), key=lambda item: _bytes_lacking(files, item[1]))


def _bytes_lacking(files: dict[str, Entry], difference: Difference) -> int:
    return sum(files[path].size for path in difference.lacking if path not in difference.moved)


def _arrived(board: Board, stack: str, names: list[str]) -> dict[str, int]:
    sizes = board.run("chunks", stack, *names).text("sizes")
    return {name: int(size) for name, size in re.findall(r"(?m)^(\w+) ([0-9]{1,18})$", sizes)}


def _send(board: Board, stack: str, chunk: Path, offset: int) -> int:
    if offset >= chunk.stat().st_size:
        return 0
    data = chunk.read_bytes()[offset:]
    for piece in board.pieces(data):
        board.run("receive", stack, chunk.name, data=piece)
    return len(data)
