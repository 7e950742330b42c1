"""What the two halves' action plugins share: typed arguments in, and a fault as a failed task out."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Generic, TypeVar

from ansible.plugins.action import ActionBase

from ...module_utils.errors import CrossfleetError
from ..output import console
from ..output.console import Progress
from ..output.record import Record
from ..schema.base import PREFIX, Model, parse
from .secrets import hide
from .vault import native, watching_vaults

Arguments = TypeVar("Arguments", bound=Model)

# What a task returns. It holds only what the YAML needs for `when` and `loop`: all else goes in the run's record.
TaskResult = dict[str, object]


class NoArguments(Model):
    """For a task that finds all that it needs in the run's record."""


class Action(ActionBase, Generic[Arguments]):
    """Action plugins start from BuildAction or FleetAction, and never from this."""

    ARGUMENTS: type[Arguments]

    def __init_subclass__(cls) -> None:
        # Ansible loads a plugin once, and then forks for each host. So this is done once too.
        super().__init_subclass__()
        if "ARGUMENTS" in vars(cls):
            cls.ARGUMENTS.model_rebuild(force=True)

    def work(self, args: Arguments) -> TaskResult:
        raise NotImplementedError

    def run(self, tmp: None = None, task_vars: Mapping[str, Any] | None = None) -> TaskResult:
        super().run(tmp, task_vars)
        self.task_vars = task_vars or {}
        self.record = Record.of_this_run()
        with watching_vaults(self.task_vars) as self.vault_reads:
            try:
                # An argument that a user can get wrong has the name of the variable that feeds it.
                args = parse(self.ARGUMENTS, native(self._task.args), PREFIX)
                return {"changed": False, **self.work(args)}
            except (CrossfleetError, OSError) as error:
                return {"failed": True, "msg": self.hidden(str(error))}
            finally:
                self._remove_tmp_path(self._connection._shell.tmpdir)

    def hidden(self, message: str) -> str:
        """Without what the task could have taken from a vault, since a message may quote a value or a log."""
        return hide(message, self.vault_reads.secrets())

    @property
    def host(self) -> str:
        """The name of the play's host, wherever the task is delegated to."""
        return str(self.task_vars["inventory_hostname"])

    @property
    def check_mode(self) -> bool:
        return bool(self._task.check_mode)

    def group(self, name: str) -> list[str]:
        return list(native(self.task_vars["groups"].get(name, [])))

    def show(self, text: str, color: str | None = None) -> None:
        self._display.display(text, color=color)

    def milestone(self, subject: str, state: str, share: float = 0) -> None:
        """A step that is worth a line in a log."""
        self.show(Progress.of(subject, state, share))

    def progress(self, subject: str, state: str, share: float, *, is_trouble: bool = False) -> None:
        """A step that is only worth a live line."""
        if console.is_live:
            self.show(Progress.of(subject, state, share, is_trouble=is_trouble))

    def trouble(self, subject: str, message: str) -> None:
        """A board's failure that stops no task. The report has it too."""
        self.show(Progress.of(subject, message, is_trouble=True), "bright purple")

    def warn(self, text: str) -> None:
        self._display.warning(text)
