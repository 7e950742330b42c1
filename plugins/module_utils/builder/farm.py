"""A compile farm: a distccd on each worker, for the length of one build.

distcc neither encrypts nor authenticates, so each listens only on loopback, where an SSH tunnel reaches it.
"""

from __future__ import annotations

import os
import re
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Mapping, Sequence

from ..errors import CrossfleetError
from ..toolchain.target import Target, ToolchainFacts

# A worker whose controller has died ends by itself after this long.
LIFETIME_SECONDS = 6 * 3600
LOOPBACK = "127.0.0.1"


@dataclass(frozen=True)
class Worker:
    name: str
    port: int
    jobs: int
    pid: int
    folder: Path


@dataclass(frozen=True)
class Compilers:
    local_jobs: int
    workers: Sequence[Worker] = ()

    @property
    def jobs(self) -> int:
        return self.local_jobs + sum(worker.jobs for worker in self.workers)

    @property
    def distcc_hosts(self) -> str:
        """Workers come first, since the first host also preprocesses and links for all."""
        if not self.workers:
            return ""
        remote = [f"{LOOPBACK}:{worker.port}/{worker.jobs},lzo" for worker in self.workers]
        return " ".join([f"--localslots={self.local_jobs}", *remote, f"localhost/{self.local_jobs}"])


def check_compilers(own: Mapping[str, ToolchainFacts], wanted: Mapping[str, ToolchainFacts]) -> None:
    for target, toolchain in own.items():
        for have, want in ((toolchain.cross, wanted[target].cross), (toolchain.host, wanted[target].host)):
            if have != want:
                raise CrossfleetError(
                    f"its compiler is {', '.join(have) or 'none'}, and the first builder's is {', '.join(want)}. "
                    "Give both the same release and updates."
                )


def start(name: str, port: int, targets: Sequence[Target], jobs: int) -> Worker:
    with socket.create_server((LOOPBACK, port)) as probe:
        port = probe.getsockname()[1]
    # distccd gives up root, so its list of allowed compilers must be readable by all.
    folder = Path(tempfile.mkdtemp(prefix="crossfleet-worker-"))
    folder.chmod(0o755)
    prefixes = ["", f"{os.uname().machine}-linux-gnu-", *(f"{target.triplet}-" for target in targets)]
    allowed = folder / "compilers"
    allowed.write_text("".join(f"{shutil.which(p + tool) or ''}\n" for p in prefixes for tool in ("gcc", "g++")))
    allowed.chmod(0o644)
    options = {"listen": LOOPBACK, "port": port, "allow": LOOPBACK, "jobs": jobs, "lifetime": LIFETIME_SECONDS}
    with (folder / "log").open("wb") as log:
        daemon = subprocess.Popen(
            [
                "distccd",
                "--daemon",
                "--no-detach",
                "--log-stderr",
                "--log-level=info",
                *(f"--{k}={v}" for k, v in options.items()),
            ],
            env={"PATH": os.environ["PATH"], "DISTCC_CMDLIST": str(allowed)},
            cwd="/",
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
    while "listening on" not in (folder / "log").read_text():
        if daemon.poll() is not None:
            raise CrossfleetError(f"distccd did not start; see {folder}/log there.")
        time.sleep(0.05)
    return Worker(name, port, jobs, daemon.pid, folder)


def stop(worker: Worker) -> str:
    """End the worker, and say how many files it compiled and for how long."""
    command = Path(f"/proc/{worker.pid}/cmdline")
    if command.exists() and f"--port={worker.port}".encode() in command.read_bytes():
        os.killpg(worker.pid, signal.SIGTERM)
    log = worker.folder / "log"
    times = re.findall(r"COMPILE_OK .* time:(\d+)ms", log.read_text(errors="replace")) if log.exists() else []
    shutil.rmtree(worker.folder, ignore_errors=True)
    return f"{worker.name} compiled {len(times)} files in {sum(map(int, times)) / 1000:.0f} s"
