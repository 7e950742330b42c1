"""A light board: a shared root under qemu-user, its own files over that, its home, and its sshd."""

from __future__ import annotations

import time
from dataclasses import dataclass
from pathlib import Path

from ...module_utils.errors import CrossfleetError
from . import host, processes
from .board import LabBoard, Launcher

START_SECONDS = 60


@dataclass(frozen=True)
class LightBoard(LabBoard):
    @property
    def home(self) -> Path:
        return self.folder / "home"

    def needs_sudo(self) -> bool:
        return host.namespaces_restricted()

    def reboot(self, launch: Launcher) -> None:
        self.stop()
        self.start(launch)

    def _boot_settings(self) -> list[object]:
        return [(self.scripts / "boot").read_text()]

    def _boot(self, launch: Launcher) -> None:
        self.home.mkdir(mode=0o700, exist_ok=True)
        (self.folder / "root").unlink(missing_ok=True)
        (self.folder / "root").symlink_to(self.root.path)
        identity = [processes.MARK, str(self.folder), str(self.port), self._fingerprint()]
        launch(["sh", str(self.scripts / "launch"), str(self.folder), *identity])
        self._wait_for_sshd()

    def _wait_for_sshd(self) -> None:
        log = self.folder / "log"
        deadline = time.monotonic() + START_SECONDS
        while "listening on" not in (text := log.read_text(errors="replace")):
            # The log's first line is written by the board's first process, so after it none running means none left.
            if (text and not self._running()) or time.monotonic() > deadline:
                self.stop()
                raise CrossfleetError(
                    f"The emulated board {self.name} did not start: {log.read_text(errors='replace').strip()}\n"
                    "The lab needs Linux 5.12 or later with user namespaces, which most containers withhold. Before "
                    "Linux 6.7 it also needs QEMU in the host's binfmt_misc: `sudo systemctl restart systemd-binfmt`."
                )
            time.sleep(0.05)
