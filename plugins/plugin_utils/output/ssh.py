"""ssh as Ansible would run it for a host, but never with a password or a shared connection."""

from __future__ import annotations

import subprocess
from dataclasses import dataclass

from ...module_utils.errors import CrossfleetError


@dataclass(frozen=True)
class Ssh:
    executable: str
    arguments: list[str]
    host: str

    def run(self, *options: str) -> subprocess.CompletedProcess[str]:
        """Try to log in. ssh takes the first value of each option, so these prevail over the user's."""
        return subprocess.run(
            [self.executable, "-oControlPath=none", "-oBatchMode=yes", *options, *self.arguments, "--", self.host, ":"],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=False,
            text=True,
            errors="replace",
        )

    def settings(self) -> dict[str, str]:
        """The options in force, from the command line and every configuration file."""
        shown = self.run("-G")
        if shown.returncode:
            raise CrossfleetError(f"ssh refuses this host's options: {shown.stderr.strip()}")
        return {name: value for name, _, value in (line.partition(" ") for line in shown.stdout.splitlines())}
