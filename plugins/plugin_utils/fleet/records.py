"""The manifests that a board keeps of its releases."""

from __future__ import annotations

from ...module_utils.errors import CrossfleetError
from ...module_utils.files import replacing, value_sha256
from .board import Call
from .distribution import Distribution, read_distribution
from .session import BoardSession


def record_call(stack: str, release: str) -> Call:
    return Call.of("read_file", f"{stack}/records/{release}.json")


def find_record(session: BoardSession, stack: str, release: str) -> Distribution | None:
    return parse_record(session, stack, release, session.board.ask(record_call(stack, release)).get("file", b""))


def parse_record(session: BoardSession, stack: str, release: str, manifest: bytes) -> Distribution | None:
    """None if it is damaged, or is that of another release."""
    path = session.record.path("record", session.profile.name, value_sha256(manifest.decode(errors="replace")))
    with replacing(path) as scratch:
        scratch.write_bytes(manifest)
    try:
        recorded = read_distribution(path)
    except CrossfleetError:
        return None
    return recorded if (recorded.stack, recorded.release) == (stack, release) else None
