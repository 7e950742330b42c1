"""What a command needs of the task that runs it. The package `adapter` implements the protocols with Ansible."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol, TypeVar

from ...module_utils.builder.requests import Request
from ...module_utils.errors import CrossfleetError, printable
from ..fleet.profile import DeclaredApp
from ..output import console
from ..output.record import Record
from ..output.secrets import hide
from ..output.ssh import Ssh
from ..schema.base import Model

Answer = TypeVar("Answer")

# What a task returns. A private action returns only what the YAML needs for `when` and `loop`.
TaskResult = dict[str, object]


class NoArguments(Model):
    """The arguments of a command that reads only variables."""


class UndefinedVariable(CrossfleetError):
    """A variable's value names another that the host lacks."""


class ConnectionFailed(CrossfleetError):
    """The host could not be reached, or `become` was refused there."""


@dataclass(frozen=True)
class CommandLine:
    playbooks: list[str]
    inventories: list[str]
    limit: str
    tags: list[str]
    skipped_tags: list[str]
    private_files: list[Path]  # its inventories, and its files of variables, passwords and keys


@dataclass(frozen=True)
class Finished:
    """A process that has ended."""

    status: int
    output: str
    errors: str


class TaskDisplay(Protocol):
    def show(self, text: str, color: str | None = None) -> None: ...

    def warn(self, text: str) -> None: ...

    def ending_between_messages(self) -> AbstractContextManager[None]:
        """For a command that runs until Ctrl-C."""

    def prompt(self, question: str) -> str:
        """The line that the user types, or nothing if there is no terminal."""


class SilentDisplay:
    """A TaskDisplay for a dry run whose lines nobody is to see."""

    def show(self, text: str, color: str | None = None) -> None:
        pass

    def warn(self, text: str) -> None:
        pass

    def ending_between_messages(self) -> AbstractContextManager[None]:
        return nullcontext()

    def prompt(self, question: str) -> str:
        return ""


class TaskVariables(Protocol):
    def has(self, name: str) -> bool:
        """Whether the task has this variable, from the inventory, the play, a role or the command line."""

    def names(self) -> list[str]:
        """Of all the task's variables."""

    def get(self, name: str, default: object = None) -> Any:
        """The value of one of the task's variables."""

    def group(self, name: str) -> list[str]:
        """The hosts of an inventory's group, whatever the limit."""

    def of_host(self, host: str) -> Mapping[str, object]:
        """Any host's variables, without those of the play. Reading one may raise UndefinedVariable."""

    def as_host(self, host: str) -> AbstractContextManager[TaskVariables]:
        """Within this block, the variables that a task of that host would have, without those of the play."""

    def render_apps(self, typed: object, stacks: list[str]) -> dict[str, DeclaredApp]:
        """The apps among `stacks`, from a value of crossfleet_apps, with their templates rendered for the host."""

    def secrets(self) -> list[str]:
        """All that the task could have taken from a vault so far."""

    def refuse_vaulted_options(self, hosts: Iterable[str]) -> None:
        """Raise if a build's option comes from a vault, in the task's variables or in those of these hosts."""

    def command_line(self) -> CommandLine: ...


class TaskConnection(Protocol):
    """The connection to the host on which the task runs, which is a board or a builder."""

    @property
    def delegate(self) -> str:
        """The host that the task is delegated to, or nothing."""

    @property
    def is_local(self) -> bool: ...

    @property
    def has_become(self) -> bool: ...

    def transport(self) -> Callable[[str, bytes, int], tuple[int, bytes, bytes]]:
        """A function that runs a command line on a board as the login, with a standard input and a time limit."""

    def root_transport(self) -> Callable[[str, bytes, int], tuple[int, bytes, bytes]] | None:
        """A function like that of `transport`, which goes through `become`. None if the task has no `become`."""

    def hide_output(self) -> None:
        """From now on, Ansible does not show what commands print, at any verbosity."""

    def run(self, command: list[str]) -> Finished:
        """Run a program, through `become` if the task has that."""

    def ssh(self) -> Ssh: ...

    def private_key_file(self) -> str:
        """The private key of the SSH login, if the inventory names one."""

    def ask(self, request: Request[Answer]) -> Answer:
        """Have a builder answer a request."""

    def install(self, packages: list[str]) -> None:
        """Install Debian packages, which needs root."""

    def environment(self) -> AbstractContextManager[None]:
        """Within this block, what the keyword `environment` gives the task is this process's too."""

    def scratch(self, name: str) -> Path:
        """The path of a file on the host that lasts as long as the task."""

    def send(self, path: Path, name: str) -> Path:
        """Copy a file to the scratch file of this name, and return its path there."""

    def receive(self, name: str, path: Path) -> None:
        """Copy the scratch file of this name to the controller."""

    def catching_failures(self) -> AbstractContextManager[None]:
        """Within this block, a connection that fails raises ConnectionFailed. Elsewhere it ends the task."""


@dataclass(frozen=True)
class Task:
    host: str  # the play's host, wherever the task is delegated to
    check_mode: bool
    diff_mode: bool
    record: Record
    display: TaskDisplay
    variables: TaskVariables
    connection: TaskConnection

    def hidden(self, message: str) -> str:
        """The message without what the task could have taken from a vault, since it may quote a value or a log."""
        return hide(message, self.variables.secrets())

    def show(self, text: str, color: str | None = None) -> None:
        self.display.show(text, color)

    def warn(self, text: str) -> None:
        self.display.warn(text)

    def tell(self, subject: str, text: str, color: str | None = None) -> None:
        """Show one line about a board or a wave. It may hold what a board has printed."""
        self.show(printable(f"{subject}: {text}"), color)

    def milestone(self, subject: str, state: str, share: float = 0) -> None:
        """Show a step that is worth a line in a log."""
        self.show(console.ProgressLine.of(subject, state, share))

    def progress(self, subject: str, state: str, share: float, *, is_trouble: bool = False) -> None:
        """Show a step that is only worth a live line on a terminal."""
        if console.is_live:
            self.show(console.ProgressLine.of(subject, state, share, is_trouble=is_trouble))

    def trouble(self, subject: str, message: str) -> None:
        """Show a board's failure that stops no task. The report has it too."""
        self.show(console.ProgressLine.of(subject, message, is_trouble=True), "bright purple")
