"""What the tasks of one run tell each other.

Ansible runs each task in a new process, so the values lie in files. Facts would do, but they have no types, and
Ansible copies them all for every later task.

The values may be secret, and a run that is killed leaves its files. So they are encrypted, with a key that is only
in memory.
"""

from __future__ import annotations

import contextlib
import json
import os
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from cryptography.fernet import Fernet

from ...module_utils.files import replacing, value_sha256
from ...module_utils.plain import from_plain, to_plain

T = TypeVar("T")

# Ansible loads an action plugin before it forks the task's worker, so all tasks of a run have the same key.
_CIPHER = Fernet(Fernet.generate_key())


@dataclass(frozen=True)
class Topic(Generic[T]):
    """One kind of value in the record. It has a value for each key, which is mostly a host's name."""

    name: str
    kind: type[T]


@dataclass(frozen=True)
class Record:
    folder: Path

    def put(self, topic: Topic[T], key: object, value: T) -> None:
        with replacing(self.path(topic.name, key)) as scratch:
            scratch.write_bytes(_CIPHER.encrypt(json.dumps(to_plain(value)).encode()))

    def find(self, topic: Topic[T], key: object) -> T | None:
        """The value, or None if no task has put one."""
        if not self.path(topic.name, key).exists():
            return None
        return self.get(topic, key)

    def get(self, topic: Topic[T], key: object) -> T:
        """A value that an earlier task is known to have put."""
        return from_plain(topic.kind, json.loads(_CIPHER.decrypt(self.path(topic.name, key).read_bytes())))

    def take(self, topic: Topic[T], key: object) -> T | None:
        """Remove a value that is meant for one later task, and return it. None if there is none."""
        value = self.find(topic, key)
        self.path(topic.name, key).unlink(missing_ok=True)
        return value

    def path(self, *key: object) -> Path:
        """A file name for the length of the run, the same in every task that gives this key. It is not for secrets."""
        return self.folder / value_sha256(key)[:32]


@contextlib.contextmanager
def memory_file() -> Iterator[Path]:
    """A scratch file for what a board has printed. It has no name, so a killed run does not leave it behind."""
    has_memfd = hasattr(os, "memfd_create")  # a Python that was built for an old C library has not
    with open(os.memfd_create("crossfleet"), "wb") if has_memfd else tempfile.TemporaryFile() as stream:
        yield Path(f"/proc/self/fd/{stream.fileno()}")
