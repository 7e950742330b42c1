"""Learn a board's host key before any password is sent, and record it where ssh will look."""

from __future__ import annotations

import base64
import hashlib
import re
import shlex
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from ...module_utils.errors import CrossfleetError
from ...module_utils.files import locked
from ...module_utils.web import is_loopback
from ..output.ssh import Ssh


@dataclass(frozen=True)
class HostKey:
    name: str  # as known_hosts has it
    kind: str
    key: str

    @property
    def fingerprint(self) -> str:
        digest = hashlib.sha256(base64.b64decode(self.key)).digest()
        return "SHA256:" + base64.b64encode(digest).decode().rstrip("=")

    def check(self, expected: str) -> None:
        """Compare with a fingerprint, which may come with the rest of what `ssh-keygen -l` prints."""
        if expected.strip() and self.fingerprint not in expected.split():
            raise CrossfleetError(
                f"{self.name} shows the {self.kind} host key {self.fingerprint}, and crossfleet_bootstrap_fingerprint "
                f"is {expected.strip()}. No password was sent. Check the address, and compare with what "
                "`ssh-keygen -lf /etc/ssh/ssh_host_ed25519_key.pub` prints on the board itself."
            )

    def is_known(self, files: list[Path]) -> bool:
        """Whether ssh has a record of this host. One that contradicts the key is an error."""
        for path in filter(Path.exists, files):
            search = ["ssh-keygen", "-qF", self.name, "-f", str(path)]
            found = subprocess.run(search, capture_output=True, text=True, check=False).stdout
            if self.kind in found.split() and self.key not in found.split() and "@cert-authority" not in found:
                raise CrossfleetError(
                    f"The host key of {self.name} has changed to {self.fingerprint}. No password was sent. If the "
                    f"board was reinstalled, run `{shlex.join(['ssh-keygen', '-R', self.name, '-f', str(path)])}` and "
                    "bootstrap again. If not, another machine is answering at its address."
                )
            if found:
                return True
        return False

    def record(self, path: Path) -> None:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with locked(path), path.open("a") as stream:
            gap = "" if path.read_bytes()[-1:] in (b"", b"\n") else "\n"
            stream.write(f"{gap}{self.name} {self.kind} {self.key}\n")


def scan(ssh: Ssh) -> HostKey:
    """Let ssh itself fetch the key into a scratch file. Unlike ssh-keyscan, it follows jump hosts and aliases."""
    with tempfile.NamedTemporaryFile("r") as scratch:
        attempt = ssh.run(
            "-oStrictHostKeyChecking=accept-new",
            f'-oUserKnownHostsFile="{scratch.name}"',
            "-oGlobalKnownHostsFile=/dev/null",
            "-oHashKnownHosts=no",
            "-oCheckHostIP=no",
            "-oPreferredAuthentications=none",
        )
        fields = scratch.readline().split()
    if not fields:
        raise CrossfleetError(
            f"Could not get a host key from {ssh.host}: {attempt.stderr.strip()}\n"
            "Check that the board is on and runs sshd at this ansible_host and ansible_port. "
            "A jump host must be in known_hosts already, and take your key."
        )
    return HostKey(*fields)


def may_trust_unasked(settings: dict[str, str]) -> bool:
    """Whether no other machine can answer at the host's address, or the user has told ssh to take a new key."""
    return is_loopback(settings["hostname"]) or settings["stricthostkeychecking"] in ("accept-new", "false")


def known_hosts_files(settings: dict[str, str]) -> list[Path]:
    """The files that ssh reads, with the one that it would write first."""
    # `ssh -G` parts the names by spaces, and does not quote those that hold one.
    names = re.split(r" (?=[/~])", f"{settings['userknownhostsfile']} {settings['globalknownhostsfile']}")
    if names[0] in ("none", "/dev/null"):
        raise CrossfleetError(
            f"UserKnownHostsFile is {names[0]} for this host, so no key can be kept. Remove that option."
        )
    return [Path(name).expanduser() for name in names]
