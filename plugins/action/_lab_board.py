"""Inspect, prepare, start or stop one emulated board. Private to the lab role."""

from __future__ import annotations

import shlex
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal

from ansible.errors import AnsibleError

from ..module_utils.apt import debian_mirror
from ..module_utils.errors import CrossfleetError
from ..plugin_utils.adapter.base import TaskResult
from ..plugin_utils.adapter.fleet import FleetAction
from ..plugin_utils.lab import host
from ..plugin_utils.lab.board import Board
from ..plugin_utils.lab.light import LightBoard
from ..plugin_utils.lab.roots import Root
from ..plugin_utils.lab.vm import VirtualBoard
from ..plugin_utils.output.topics import WOULD_START
from ..plugin_utils.schema.base import Field, Model
from ..plugin_utils.schema.values import CommaList, Text


class Settings(Model):
    lab: Path
    root: dict[str, Any]  # the fields of a Root
    machine: dict[str, Any]  # and those of a Board
    kernel: dict[str, Any] | None = None  # for a VM: another Root
    qemu: list[str] = Field([])
    memory_mb: int = 0


class Arguments(Model):
    state: Literal["inspected", "rooted", "started", "rebooted", "stopped", "cut"]
    board: Settings
    packages: CommaList = Field([])
    mirror: Text = ""


class ActionModule(FleetAction[Arguments]):
    ARGUMENTS = Arguments

    def work(self, args: Arguments) -> TaskResult:
        board = self._board(args.board)
        match args.state:
            case "inspected":
                return self._inspect(board, args.packages)
            case "rooted":
                self.progress(self.host, "making its root file system", 0.1)
                made = [root.make(debian_mirror(args.mirror)) for root in board.roots]
                return {"changed": any(made)}
            case "started":
                self.progress(self.host, "starting", 0.6)
                has_started = board.start(self._launch)
                self.milestone(self.host, "started", 1)
                return {"changed": has_started}
            case "rebooted":
                return self._if_running(board, lambda: board.reboot(self._launch))
            case "stopped":
                return self._if_running(board, board.stop)
            case "cut":
                return self._if_running(board, board.cut_power)

    def _board(self, settings: Settings) -> Board:
        root = Root(settings.lab, **settings.root)
        scripts = Path(self._find_needle("files", "launch")).parent
        if settings.kernel is None:
            return LightBoard(**settings.machine, root=root, scripts=scripts)
        if not settings.kernel["packages"]:
            raise CrossfleetError(
                f"{self.host} cannot be a VM, since QEMU's machine does not take its core. "
                "Give it another crossfleet_lab_model, or crossfleet_lab_machine: light."
            )
        kernel = Root(settings.lab, **settings.kernel)
        return VirtualBoard(
            **settings.machine,
            root=root,
            scripts=scripts,
            kernel=kernel,
            qemu=settings.qemu,
            memory_mb=settings.memory_mb,
        )

    def _inspect(self, board: Board, packages: list[str]) -> TaskResult:
        if board.is_up():
            return {"up": True, "restricted": board.needs_sudo()}
        board.check_port()
        missing = host.missing_packages(packages, Path(self._find_needle("files", "qemu-package")))
        found: TaskResult = {"up": False, "missing": missing, "restricted": board.needs_sudo()}
        if not self.check_mode:
            return found
        self.record.put(WOULD_START, self.host, True)
        return found | {"changed": True, "msg": f"Would start {board.name} on port {board.port}."}

    def _if_running(self, board: Board, act: Callable[[], None]) -> TaskResult:
        running = board.is_running()
        if running and not self.check_mode:
            act()
        return {"changed": running}

    def _launch(self, command: list[str]) -> None:
        """Only this command goes through the connection, and so through `become`."""
        prefix = host.as_this_user() if self._connection.become else []
        try:
            result = self._low_level_execute_command(shlex.join([*prefix, *command]))
        except AnsibleError as error:
            raise CrossfleetError(
                f"This host restricts user namespaces, so starting a board needs sudo, which failed: {error}\n"
                "Add --ask-become-pass, or use `make lab`."
            ) from None
        if result["rc"]:
            raise CrossfleetError(f"Could not launch the board: {result['stderr'].strip()}")
