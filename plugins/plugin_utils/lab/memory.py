"""Whether the controller has memory for one more whole machine. Without it, the kernel kills some process or hangs."""

from __future__ import annotations

import re
from pathlib import Path

from ...module_utils.builder.facts import available_mb
from ...module_utils.errors import CrossfleetError
from . import processes

QEMU_MB = 1024  # beside the guest's memory, most of it for translated code


def require_free_memory(name: str, guest_mb: int) -> None:
    promised_mb = sum(_reserved_mb(running.pid) for running in processes.running_boards())
    free_mb = max(available_mb() - promised_mb, 0)
    if free_mb < guest_mb + QEMU_MB:
        raise CrossfleetError(
            f"The emulated board {name} needs {guest_mb + QEMU_MB} MB of memory, and this machine has {free_mb} MB "
            "to spare. Stop other boards with lab_down, or close other programs. A board with "
            "crossfleet_lab_machine: light needs next to none."
        )


def _reserved_mb(pid: int) -> int:
    """QEMU takes a guest's memory only as the guest uses it. A light board has none of its own."""
    try:
        guest = re.search(rb"\0-m\0(\d+)M\0", Path(f"/proc/{pid}/cmdline").read_bytes())
        resident = re.search(rb"VmRSS:\s*(\d+) kB", Path(f"/proc/{pid}/status").read_bytes())
    except OSError:
        return 0
    if not (guest and resident):
        return 0
    return max(int(guest[1]) + QEMU_MB - int(resident[1]) // 1024, 0)
