"""The SSH tunnels that carry a compile farm's traffic. Each starts at the controller, which has the logins."""

from __future__ import annotations

import contextlib
import os
import re
import signal
import socket
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from ...module_utils.errors import CrossfleetError
from ..output.controller import controller_pid
from ..output.ssh import Ssh

_READY, _ENDED = "crossfleet-tunnel", "crossfleet-ended"
_SECONDS_TO_OPEN = 60
_OPTIONS = ("-T", "-oControlPath=none", "-oBatchMode=yes", "-oExitOnForwardFailure=yes", "-oLogLevel=INFO")
# ssh ends with its input, and that ends with the controller, even one that is killed.
_WHILE_THE_CONTROLLER_LIVES = (
    f'controller=$1; shift; tail --pid="$controller" -f /dev/null | {{ "$@"; echo {_ENDED}; }}'
)


@dataclass(frozen=True)
class Tunnel:
    port: int  # on the loopback address of the end at which it is entered
    process_group: int


def to_host(ssh: Ssh, port: int) -> Tunnel:
    """Open a tunnel from the controller to a port on a host's loopback address."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        entry = probe.getsockname()[1]
    process_group, _ = _open(ssh, f"-L127.0.0.1:{entry}:127.0.0.1:{port}")
    return Tunnel(entry, process_group)


def from_host(ssh: Ssh, port: int) -> Tunnel:
    """Open a tunnel from a host to a port on the controller's loopback address."""
    process_group, said = _open(ssh, f"-R127.0.0.1:0:127.0.0.1:{port}")
    allocated = re.search(r"Allocated port (\d+)", said)
    if not allocated:
        close(Tunnel(0, process_group))
        raise CrossfleetError(f"ssh did not say which port it opened on {ssh.host}")
    return Tunnel(int(allocated[1]), process_group)


def close(tunnel: Tunnel) -> None:
    with contextlib.suppress(ProcessLookupError, FileNotFoundError):
        if _READY.encode() in Path(f"/proc/{tunnel.process_group}/cmdline").read_bytes():
            os.killpg(tunnel.process_group, signal.SIGTERM)


def _open(ssh: Ssh, forwarding: str) -> tuple[int, str]:
    command = [ssh.executable, *_OPTIONS, forwarding, *ssh.arguments, "--", ssh.host, f"echo {_READY}; exec cat"]
    with tempfile.NamedTemporaryFile("a") as log:
        process = subprocess.Popen(
            ["sh", "-c", _WHILE_THE_CONTROLLER_LIVES, "sh", str(controller_pid()), *command],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
        deadline = time.monotonic() + _SECONDS_TO_OPEN
        while _READY not in (said := Path(log.name).read_text(errors="replace")):
            if _ENDED in said or time.monotonic() > deadline:
                os.killpg(process.pid, signal.SIGTERM)
                raise CrossfleetError(
                    f"no SSH tunnel to {ssh.host} can be opened: {' '.join(said.replace(_ENDED, '').split())}. "
                    "It needs a key, and not a password, and an sshd that allows TCP forwarding."
                )
            time.sleep(0.05)
    return process.pid, said
