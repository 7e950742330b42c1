"""This run of ansible-playbook: its name, and what its worker processes share."""

from __future__ import annotations

import multiprocessing
import os
import pickle
import re
import socket
import uuid
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ansible import constants

from ...module_utils.files import replacing, value_sha256


@dataclass(frozen=True)
class Shared:
    """Values that last as long as the run. Facts would do, but Ansible copies those for every later task."""

    folder: Path

    def path(self, *key: object) -> Path:
        return self.folder / value_sha256(key)[:32]

    def put(self, value: object, *key: object) -> None:
        with replacing(self.path(*key)) as scratch:
            scratch.write_bytes(pickle.dumps(value))

    def get(self, *key: object) -> Any:
        path = self.path(*key)
        return pickle.loads(path.read_bytes()) if path.exists() else None


def shared() -> Shared:
    """Ansible makes this folder for each run, for its user alone, and removes it afterwards."""
    return Shared(Path(constants.DEFAULT_LOCAL_TMP) / "crossfleet")


def controller_name() -> str:
    """HOST:MACHINE:PID:TASK, for a board's lock. The last part keeps apart two inventory names for one board."""
    host = re.sub(r"[^\w.-]", "_", socket.gethostname(), flags=re.ASCII)[:64]
    return f"{host}:{_machine()}:{_controller_pid()}:{uuid.uuid4().hex[:8]}"


def controller_is_alive() -> bool:
    return _controller_pid() in (os.getppid(), os.getpid())


def has_died_here(controller: str) -> bool:
    """Whether a controller ran on this machine and is gone, so that its lease need not be waited out."""
    found = re.fullmatch(rf"[^:]*:{_machine()}:([0-9]{{1,9}}):\w+", controller)
    if not found:
        return False
    try:
        os.kill(int(found[1]), 0)  # sends nothing
    except OSError as error:
        return isinstance(error, ProcessLookupError)
    return False


def _controller_pid() -> int:
    return (multiprocessing.parent_process() or multiprocessing.current_process()).pid or 0


def _machine() -> str:
    """Equal for processes that number processes alike: those of one boot, and one container."""
    try:
        marks = [Path("/proc/sys/kernel/random/boot_id").read_text(), os.readlink("/proc/self/ns/pid")]
    except OSError:
        marks = [socket.gethostname(), str(uuid.getnode())]
    return value_sha256(marks)[:12]
