"""Inspect, prepare, start or stop one emulated board."""

from __future__ import annotations

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ...module_utils.apt import debian_mirror
from ...module_utils.errors import CrossfleetError
from ..lab import host, system_files
from ..lab.board import LabBoard
from ..lab.light import LightBoard
from ..lab.roots import Root
from ..lab.vm import VirtualBoard
from ..schema import COLLECTION
from ..schema.base import Field, Model
from ..schema.values import CommaList, Text
from .task import ConnectionFailed, Task, TaskResult

_SCRIPTS = COLLECTION / "roles/lab/files"


class LabBoardSettings(Model):
    lab: Path
    root: dict[str, Any]  # the fields of a Root
    name: str
    user: str
    port: int
    model: str
    hardware: dict[str, Any]  # the fields of a LabHardware
    kernel: dict[str, Any] | None = None  # for a VM: the fields of another Root
    files: dict[str, str] = Field({})  # a VM's own
    qemu: list[str] = Field([])
    memory_mb: int = 0


class LabArguments(Model):
    board: LabBoardSettings
    packages: CommaList = Field([])
    mirror: Text = ""


def inspect(task: Task, args: LabArguments) -> TaskResult:
    """Say whether the board is up and, if it is not, which packages starting it needs."""
    board = _board(task, args.board)
    if board.is_up():
        return {"up": True, "restricted": board.needs_sudo()}
    board.check_port()
    missing = host.missing_packages(args.packages, _SCRIPTS / "qemu-package")
    found: TaskResult = {"up": False, "missing": missing, "restricted": board.needs_sudo()}
    if task.check_mode:
        found |= {"changed": True, "msg": f"Would start {board.name} on port {board.port}."}
    return found


def make_roots(task: Task, args: LabArguments) -> TaskResult:
    board = _board(task, args.board)
    task.progress(task.host, "making its root file system", 0.1)
    made = [root.make(debian_mirror(args.mirror)) for root in board.roots]
    return {"changed": any(made)}


def start(task: Task, args: LabArguments) -> TaskResult:
    board = _board(task, args.board)
    task.progress(task.host, "starting", 0.6)
    has_started = board.start(functools.partial(_launch, task))
    task.milestone(task.host, "started", 1)
    return {"changed": has_started}


def reboot(task: Task, args: LabArguments) -> TaskResult:
    board = _board(task, args.board)
    return _if_running(task, board, lambda: board.reboot(functools.partial(_launch, task)))


def stop(task: Task, args: LabArguments) -> TaskResult:
    board = _board(task, args.board)
    return _if_running(task, board, board.stop)


def cut_power(task: Task, args: LabArguments) -> TaskResult:
    board = _board(task, args.board)
    return _if_running(task, board, board.cut_power)


def _board(task: Task, settings: LabBoardSettings) -> LabBoard:
    root = Root(settings.lab, **settings.root)
    hardware = system_files.LabHardware(**settings.hardware)
    name, user, port = settings.name, settings.user, settings.port
    if settings.kernel is None:
        files = system_files.of_a_light_board(name, user, port, hardware)
        return LightBoard(name, user, port, root, files, settings.model, _SCRIPTS)
    if not settings.kernel["packages"]:
        raise CrossfleetError(
            f"{task.host} cannot be a VM, since QEMU's machine does not take its core. "
            "Give it another crossfleet_lab_model, or crossfleet_lab_machine: light."
        )
    return VirtualBoard(
        name=name,
        user=user,
        port=port,
        root=root,
        files=system_files.of_a_vm(name, hardware) | settings.files,
        model=settings.model,
        scripts=_SCRIPTS,
        kernel=Root(settings.lab, **settings.kernel),
        qemu=settings.qemu,
        memory_mb=settings.memory_mb,
    )


def _if_running(task: Task, board: LabBoard, act: Callable[[], None]) -> TaskResult:
    is_running = board.is_running()
    if is_running and not task.check_mode:
        act()
    return {"changed": is_running}


def _launch(task: Task, command: list[str]) -> None:
    """Run the command that starts the board. Only it goes through the connection, and so through `become`."""
    prefix = host.as_this_user() if task.connection.has_become else []
    try:
        with task.connection.catching_failures():
            finished = task.connection.run([*prefix, *command])
    except ConnectionFailed as error:
        raise CrossfleetError(
            f"This host restricts user namespaces, so starting a board needs sudo, which failed: {error}\n"
            "Add --ask-become-pass, or use `make lab`."
        ) from None
    if finished.status:
        raise CrossfleetError(f"Could not launch the board: {finished.errors.strip()}")
