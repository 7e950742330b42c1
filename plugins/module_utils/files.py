"""Hashes, atomic writes and locks."""

from __future__ import annotations

import contextlib
import fcntl
import hashlib
import json
import os
import tempfile
import uuid
from pathlib import Path
from typing import IO, Any, Iterator


def file_sha256(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as stream:
        for block in iter(lambda: stream.read(1 << 20), b""):
            digest.update(block)
    return digest.hexdigest()


def value_sha256(value: Any) -> str:
    """Hash a JSON value, whatever the order of its keys."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch file name that becomes `path`, in one rename, if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{path.name}.{uuid.uuid4().hex}.part")
    try:
        yield scratch
        os.replace(scratch, path)
    finally:
        scratch.unlink(missing_ok=True)


def unnamed_file() -> IO[str]:
    """Open a file for a secret. It has no name, so a killed process leaves nothing, and is in memory where possible."""
    if hasattr(os, "memfd_create"):  # a Python that was built for an old C library, as conda's is, lacks it
        return open(os.memfd_create("crossfleet"), "w")
    return tempfile.TemporaryFile("w", dir="/dev/shm" if os.access("/dev/shm", os.W_OK) else None)


def write_json(path: Path, value: Any) -> None:
    with replacing(path) as scratch:
        scratch.write_text(json.dumps(value, indent=1) + "\n", encoding="utf-8")


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


@contextlib.contextmanager
def locked(path: Path, mode: int = fcntl.LOCK_EX) -> Iterator[int]:
    """Hold a lock that ends with its holder. With LOCK_NB in `mode`, a taken lock raises BlockingIOError."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a") as stream:
        fcntl.flock(stream, mode)
        yield stream.fileno()


def without_comments(text: str) -> str:
    """Drop the lines that start with #, for a hash that a new wording must not change."""
    return "\n".join(line for line in text.split("\n") if not line.lstrip().startswith("#"))
