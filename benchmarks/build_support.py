"""What the build benchmarks share: running the build playbook, and measuring it."""

from __future__ import annotations

import contextlib
import ctypes
import json
import os
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from support import playbooks
from support.dev import Dev

PR_SET_CHILD_SUBREAPER = 36
ARCHIVE = "out/dist/armnn_classic-armhf.tar.gz"
LAB = playbooks.ROOT / "inventories/lab"
LAB_SSH_CONFIG = Path("~/.cache/crossfleet/lab/ssh_config").expanduser()
HEADING = (
    "| library | wall s by hand | ours | ratio | CPU s by hand | ours | ratio | peak MB by hand | ours | ratio |\n"
    + "|---" * 10
    + "|"
)


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    peak_mb: int  # of the largest single process


def measure(command: Sequence[str | Path], folder: Path, log: str) -> Cost:
    """Run a command, and count the CPU time of all its descendants, detached ones too."""
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1)
    folder.mkdir(parents=True, exist_ok=True)
    began = time.monotonic()
    with (folder / log).open("wb") as output:
        process = subprocess.Popen(
            command, cwd=folder, env=playbooks.environment(), stdin=subprocess.DEVNULL, stdout=output, stderr=output
        )
    _, status, usage = os.wait4(process.pid, 0)
    seconds, usages = time.monotonic() - began, [usage]
    if status:
        raise SystemExit(f"A step failed. See {folder / log}")
    with contextlib.suppress(ChildProcessError):
        while (orphan := os.wait4(-1, os.WNOHANG))[0]:
            usages.append(orphan[2])
    return Cost(seconds, sum(u.ru_utime + u.ru_stime for u in usages), max(u.ru_maxrss for u in usages) // 1024)


def play(folder: Path, playbook: str = "build", inventory: str | Path = ",", **variables: Any) -> Cost:
    """Run a playbook for armhf and, by default, armnn_classic, with its cache and output in `folder`."""
    variables = {"crossfleet_target": "armhf", "crossfleet_cache_dir": folder / "cache", **variables}
    return measure(playbooks.command(playbook, inventory, **variables), folder, f"{playbook}.log")


def play_as_checked_out(folder: Path, playbook: str | Path, *arguments: str, **variables: Any) -> Cost:
    """On the lab, with the checkout's ansible.cfg."""
    command = playbooks.command(playbook, LAB, *arguments, **variables)
    return measure(["env", f"ANSIBLE_CONFIG={playbooks.ROOT}/ansible.cfg", *command], folder, "log")


def save_to_output(dev: Dev, edit: Callable[[], str]) -> float:
    """The seconds from an edit until `dev` shows the text that the edit returns."""
    dev.until("The program has ended")
    began = time.monotonic()
    dev.until(edit())
    return time.monotonic() - began


def row(name: str, by_hand: Cost, ours: Cost) -> str:
    cells = [name]
    for field in ("seconds", "cpu_seconds", "peak_mb"):
        theirs, own = getattr(by_hand, field), getattr(ours, field)
        cells += [f"{theirs:,.0f}", f"{own:,.0f}", f"{theirs / own:.1f}"]
    return f"| {' | '.join(cells)} |"


def library_costs(folder: Path) -> dict[str, Cost]:
    """Of each library's first build."""
    paths = sorted(folder.glob("cache/logs/*/result.json"), key=os.path.getmtime, reverse=True)
    results = {path.parent.name.rpartition("-")[0]: json.loads(path.read_bytes()) for path in paths}
    return {name: Cost(result["seconds"], result["cpu_seconds"], result["peak_mb"]) for name, result in results.items()}
