"""This run of ansible-playbook, as a board's lock and the output folder know it."""

from __future__ import annotations

import multiprocessing
import os
import re
import socket
import uuid
from pathlib import Path

from ...module_utils.files import value_sha256


def controller_name() -> str:
    """HOST:MACHINE:PID:TASK, for a board's lock. The last part keeps apart two inventory names for one board."""
    host = re.sub(r"[^\w.-]", "_", socket.gethostname(), flags=re.ASCII)[:64]
    return f"{host}:{_machine()}:{controller_pid()}:{uuid.uuid4().hex[:8]}"


def controller_is_alive() -> bool:
    return controller_pid() in (os.getppid(), os.getpid())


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


def controller_pid() -> int:
    return (multiprocessing.parent_process() or multiprocessing.current_process()).pid or 0


def _machine() -> str:
    """Equal for processes that number processes alike: those of one boot, and one container."""
    try:
        marks = [Path("/proc/sys/kernel/random/boot_id").read_text(), os.readlink("/proc/self/ns/pid")]
    except OSError:
        marks = [socket.gethostname(), str(uuid.getnode())]
    return value_sha256(marks)[:12]
