"""What the lab's two kinds of board share: a name, a login, a port, and the steps of a start."""

from __future__ import annotations

import re
import shlex
import shutil
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ...module_utils.board_models import MODELS
from ...module_utils.errors import CrossfleetError
from ...module_utils.files import locked, value_sha256
from . import host, login, processes
from .roots import Root

NAME = re.compile(r"\w[\w.-]{0,62}", re.ASCII)

# Runs a command line on the controller, through sudo where that is needed.
Launcher = Callable[[list[str]], None]


@dataclass(frozen=True)
class LabBoard(ABC):
    name: str
    user: str
    port: int
    root: Root
    files: dict[str, str]  # text by path, laid over the root
    model: str
    scripts: Path  # the folder of those that start a board

    def __post_init__(self) -> None:
        for text in (self.name, self.user, self.root.suite):
            if not NAME.fullmatch(text):
                raise CrossfleetError(
                    f"'{text}' cannot name an emulated board, its user or its suite. "
                    "Use letters, digits, '_', '.' and '-'."
                )
        if not 1024 <= self.port <= 65535:
            raise CrossfleetError(f"The emulated board {self.name} needs an ansible_port of its own, 1024 to 65535.")

    @property
    def folder(self) -> Path:
        return self.root.lab / "boards" / self.name

    @property
    def roots(self) -> list[Root]:
        """What must be made before the first start."""
        return [self.root]

    @property
    @abstractmethod
    def home(self) -> Path:
        """What keeps the login's home while the board is down."""

    @abstractmethod
    def needs_sudo(self) -> bool:
        """Whether starting it takes a privilege on this host."""

    @abstractmethod
    def reboot(self, launch: Launcher) -> None:
        """Shut a running board down in good order, and return when it is up again."""

    @abstractmethod
    def _boot(self, launch: Launcher) -> None:
        """Start the board, whose files are written, and return when one can log in."""

    @abstractmethod
    def _boot_settings(self) -> list[object]:
        """What this kind of board reads only as it starts."""

    def is_up(self) -> bool:
        """Whether the board runs, and with today's settings."""
        return any(running.fingerprint == self._fingerprint() for running in self._running())

    def check_port(self) -> None:
        holder = next((running for running in processes.running_boards() if running.port == self.port), None)
        if holder is None:
            if not host.port_is_free(self.port):
                raise CrossfleetError(
                    f"The emulated board {self.name} needs port {self.port} of 127.0.0.1, which another program holds. "
                    f"Find it with `ss -ltnp sport = {self.port}` and stop it, or give the board another ansible_port."
                )
        elif holder.folder != self.folder:
            cache = shlex.quote(str(holder.folder.parents[2]))
            raise CrossfleetError(
                f"The emulated board {self.name} needs port {self.port}, which the emulated board {holder.folder.name} "
                f"holds. Stop that one by running lab_down with "
                f"`-e crossfleet_cache_dir={cache}`, or give {self.name} another ansible_port."
            )

    def start(self, launch: Launcher) -> bool:
        """Start or restart the board unless it is up, and say whether that was needed."""
        with locked(self.folder / "lock"):
            if self.is_up():
                return False
            self.check_port()
            self.stop()
            self._write_files()
            self._boot(launch)
            return True

    def is_running(self) -> bool:
        return bool(self._running())

    def cut_power(self) -> None:
        for running in self._running():
            processes.stop(running)

    def stop(self) -> None:
        """Stop the board, and lose nothing that it has written."""
        self.cut_power()

    def _running(self) -> list[processes.Running]:
        return [running for running in processes.running_boards() if running.folder == self.folder]

    def _fingerprint(self) -> str:
        """Hash the settings, and the identity of each file whose loss only a restart mends."""
        lab = self.root.lab
        kept = [self.root.path, self.home, self.folder / "files", lab / "id_ed25519"]
        return value_sha256(
            [
                [self.user, self.port, self.files, repr(MODELS[self.model]), *self._boot_settings()],
                [path.exists() and path.stat().st_ino for path in kept],
                [path.exists() for path in (lab / "ssh_config", lab / "known_hosts" / str(self.port))],
            ]
        )[:16]

    def _write_files(self) -> None:
        lab = self.root.lab
        login.add_ssh_host(lab, self.name, self.user, self.port, login.public_key(self.folder / "host_key"))
        model = MODELS[self.model]
        texts = self.files | {
            "proc/cpuinfo": self.files["proc/cpuinfo"] + model.cpuinfo,
            "etc/ssh/authorized_keys": login.public_key(lab / "id_ed25519"),
            "etc/ssh/ssh_host_ed25519_key": (self.folder / "host_key").read_text(),
        }
        files = {name: text.encode() for name, text in texts.items()}
        files |= {f"sys/firmware/devicetree/base/{name}": data for name, data in model.device_tree.items()}
        layer = self.folder / "files"
        shutil.rmtree(layer, ignore_errors=True)
        for name, data in files.items():
            (layer / name).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            (layer / name).touch(mode=0o600)
            (layer / name).write_bytes(data)
        (layer / "home" / self.user).mkdir(parents=True)
        (self.folder / "log").write_text("")
