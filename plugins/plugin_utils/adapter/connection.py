"""Ansible's connection to the host on which a task runs, as a command's TaskConnection."""

from __future__ import annotations

import contextlib
import os
import shlex
import typing
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, TypeVar

from ansible.errors import AnsibleError
from ansible.plugins.action import ActionBase

from ...module_utils.builder.requests import Request, RequestContext
from ...module_utils.errors import CrossfleetError
from ...module_utils.plain import from_plain, to_plain
from ..commands.task import ConnectionFailed, Finished
from ..output.ssh import Ssh
from .transport import AnsibleTransport
from .vault import native

Answer = TypeVar("Answer")

SHOWS_OUTPUT = 3  # the verbosity from which Ansible shows all that a command prints


class AnsibleConnection:
    def __init__(self, action: ActionBase, task_vars: Mapping[str, Any]) -> None:
        self._action = action
        self._connection = action._connection
        self._task_vars = task_vars

    @property
    def delegate(self) -> str:
        return str(self._action._task.delegate_to or "")

    @property
    def is_local(self) -> bool:
        return bool(self._connection.transport == "local")

    @property
    def has_become(self) -> bool:
        return bool(self._connection.become)

    def transport(self) -> AnsibleTransport:
        return AnsibleTransport(self._connection)

    def root_transport(self) -> AnsibleTransport | None:
        return AnsibleTransport(self._connection, as_root=True) if self.has_become else None

    def hide_output(self) -> None:
        if self._action._display.verbosity >= SHOWS_OUTPUT:
            self._connection._play_context.no_log = True

    def run(self, command: list[str]) -> Finished:
        result = self._action._low_level_execute_command(shlex.join(command))
        return Finished(result["rc"], result["stdout"], result["stderr"])

    def ssh(self) -> Ssh:
        if (kind := self._connection.transport) != "ssh":
            raise CrossfleetError(f"This needs Ansible's ssh connection, and this host has {kind}.")
        option = self._connection.get_option
        key = self.private_key_file()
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
        return Ssh(option("ssh_executable"), arguments, option("host"))

    def private_key_file(self) -> str:
        return str(self._connection.get_option("private_key_file") or "")

    def ask(self, request: Request[Answer]) -> Answer:
        if self.is_local and not self.has_become:
            return self._answer_here(request)
        result = self._run_module("crossfleet.arm._builder", {"request": to_plain(request)})
        kind: type[Answer] = typing.get_type_hints(request.answer)["return"]
        return from_plain(kind, native(result["reply"]))

    def install(self, packages: list[str]) -> None:
        options = {"name": packages, "install_recommends": False, "update_cache": True, "lock_timeout": 300}
        self._run_module("ansible.builtin.apt", options)

    @contextlib.contextmanager
    def environment(self) -> Iterator[None]:
        own: dict[str, object] = {}
        self._action._compute_environment_string(own)
        before = dict(os.environ)
        os.environ.update({name: str(value) for name, value in native(own).items()})
        try:
            yield
        finally:
            os.environ.clear()
            os.environ.update(before)

    def scratch(self, name: str) -> Path:
        return Path(self._connection._shell.tmpdir or self._action._make_tmp_path(), name)

    def send(self, path: Path, name: str) -> Path:
        return Path(self._action._transfer_file(str(path), str(self.scratch(name))))

    def receive(self, name: str, path: Path) -> None:
        self._connection.fetch_file(str(self.scratch(name)), str(path))

    @contextlib.contextmanager
    def catching_failures(self) -> Iterator[None]:
        try:
            yield
        except AnsibleError as error:
            raise ConnectionFailed(str(error)) from None

    def _answer_here(self, request: Request[Answer]) -> Answer:
        """Answer in this process, with a module's folder and environment. Starting a module would take a second."""
        call = RequestContext(bool(self._action._task.check_mode), self._action._display.warning)
        with self.environment(), contextlib.chdir(self._connection.cwd or "."):
            return request.answer(call)

    def _run_module(self, name: str, options: Mapping[str, object]) -> dict[str, Any]:
        result: dict[str, Any] = self._action._execute_module(name, options, task_vars=self._task_vars)
        for note in result.get("notes", []):
            self._action._display.warning(note)
        if result.get("failed"):
            raise CrossfleetError(f"{result['msg']}\n{result.get('module_stderr', '')}".strip())
        return result
