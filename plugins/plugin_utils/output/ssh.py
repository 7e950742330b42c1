"""ssh as Ansible would run it for a host, but never with a password or a shared connection."""

from __future__ import annotations

import os
import shlex
import subprocess
from dataclasses import dataclass
from typing import Any

from ...module_utils.errors import CrossfleetError


@dataclass(frozen=True)
class Ssh:
    executable: str
    arguments: list[str]
    host: str

    @classmethod
    def like(cls, connection: Any) -> Ssh:
        if connection.transport != "ssh":
            raise CrossfleetError(f"This needs Ansible's ssh connection, and this host has {connection.transport}.")
        option = connection.get_option
        key = option("private_key_file")
        settings = {
            "Port": option("port"),
            "IdentityFile": key and f'"{os.path.expanduser(key)}"',
            "User": option("remote_user"),
            "ConnectTimeout": option("timeout"),
        }
        arguments = [
            *shlex.split(option("ssh_args") or ""),
            *(f"-o{name}={value}" for name, value in settings.items() if value),
            *shlex.split(option("ssh_common_args") or ""),
            *shlex.split(option("ssh_extra_args") or ""),
        ]
        return cls(option("ssh_executable"), arguments, option("host"))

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
