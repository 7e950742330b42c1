"""The one way in which bytes reach a board: as chunks that are named by their hashes, so that an upload resumes.

A parcel is the chunks of a release, of settings, of a dataset, of a project's tests or of a benchmark's trial.
The board's side is board/payload.sh.
"""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from .board import Call, Reply
from .errors import BoardError
from .lock import Lease

CHUNK_BYTES = 8 << 20
ATTEMPTS = 3
# What is sent beside a chunk, so that a small parcel needs no command of its own.
_ALLOWANCE_BYTES = 1 << 20


@dataclass(frozen=True)
class Chunk:
    md5: str
    size: int
    source: Path | bytes  # what may hold a secret stays in memory
    offset: int = 0  # in the source

    def read(self) -> bytes:
        if isinstance(self.source, bytes):
            return self.source[self.offset : self.offset + self.size]
        with self.source.open("rb") as stream:
            stream.seek(self.offset)
            return stream.read(self.size)


@dataclass(frozen=True)
class Parcel:
    stack: str
    kind: str  # payload.sh has a function unpack_KIND
    arguments: Sequence[str]  # of that function, between the stack and the chunks
    chunks: list[Chunk]

    @property
    def label(self) -> str:
        """With which the board's sections about it start."""
        return f"{self.stack} {self.kind}"

    @property
    def named_chunks(self) -> list[tuple[str, Chunk]]:
        return [(f"{self.stack}@{chunk.md5}", chunk) for chunk in self.chunks]

    @property
    def words(self) -> list[str]:
        return [f"unpack_{self.kind}", self.stack, *self.arguments, *(name for name, _ in self.named_chunks)]


def chunks_of(source: Path | bytes) -> list[Chunk]:
    size = len(source) if isinstance(source, bytes) else source.stat().st_size
    chunks = []
    for offset in range(0, size, CHUNK_BYTES):
        data = Chunk("", CHUNK_BYTES, source, offset).read()
        # This hash only finds accidents, as SSH guards the way. MD5 takes a board a fraction of the time of SHA-256.
        chunks.append(Chunk(hashlib.md5(data, usedforsecurity=False).hexdigest(), len(data), source, offset))
    return chunks


def bytes_lacking(lease: Lease, parcel: Parcel) -> int:
    return sum(max(chunk.size - lease.chunks.get(name, 0), 0) for name, chunk in dict(parcel.named_chunks).items())


def send_most(lease: Lease, parcels: Sequence[Parcel], tell: Callable[[float], None]) -> list[Call]:
    """Send what the board lacks, but for the last command's worth, which is returned to go with the next calls."""
    wanted = {name: chunk for parcel in parcels for name, chunk in parcel.named_chunks}
    others = [name for name in lease.chunks if name not in wanted]
    calls = [Call.of("drop_chunks", *others)] if wanted and others else []
    most = lease.board.most_bytes(CHUNK_BYTES + min(_ALLOWANCE_BYTES, CHUNK_BYTES // 8))
    total, sent = sum(bytes_lacking(lease, parcel) for parcel in parcels), 0
    for call in _receptions(wanted, lease.chunks, most):
        held = sum(len(each.data) for each in calls)
        if held + len(call.data) > most:
            tell(sent / total)
            lease.board.run_all(calls)
            calls, sent = [], sent + held
        calls.append(call)
    return calls


def deliver(lease: Lease, parcel: Parcel) -> Reply:
    """Send and unpack a parcel that is part of no order."""
    for _ in range(ATTEMPTS):
        last_chunks = send_most(lease, [parcel], lambda share: None)
        reply = lease.board.run_all([*last_chunks, Call.of("unpack_now", *parcel.words)])[-1]
        lease.read_chunks(reply)
        if f"{parcel.label} corrupt" not in reply:
            return reply
    raise corruption()


def corruption() -> BoardError:
    return BoardError(f"The upload arrived corrupt {ATTEMPTS} times. Check the board's card, memory and power supply.")


def _receptions(wanted: dict[str, Chunk], arrived: dict[str, int], most: int) -> Iterator[Call]:
    for name, chunk in wanted.items():
        starts = range(arrived.get(name, 0), chunk.size, most)
        data = chunk.read() if starts else b""
        for start in starts:
            piece = data[start : start + most]
            yield Call.of("receive", name, len(piece), data=piece)
