"""The base of every action plugin: typed arguments in, one command called, and a fault as a failed task out."""

from __future__ import annotations

import typing
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, ClassVar

from ansible import constants
from ansible.plugins.action import ActionBase

from ...module_utils.errors import CrossfleetError
from ..commands.task import Task, TaskResult
from ..output.record import Record
from ..schema.base import PREFIX, Model, parse
from .connection import AnsibleConnection
from .display import AnsibleDisplay
from .variables import AnsibleVariables
from .vault import native, watching_vaults

# A function of a task and `args`, whose annotation is the Model that reads the task's arguments.
CommandFunction = Callable[[Task, Any], TaskResult]


class Action(ActionBase):
    # Where there are several, the task's argument `step` names one.
    COMMANDS: ClassVar[Mapping[str, CommandFunction]]
    # A message names a public module's option as it is. A private action's argument is named after its variable.
    IS_PUBLIC: ClassVar[bool] = False

    def __init_subclass__(cls) -> None:
        # Ansible loads a plugin once, and then forks for each host. So this is done once too.
        super().__init_subclass__()
        for command in cls.COMMANDS.values():
            _model_of(command).model_rebuild()

    def run(self, tmp: None = None, task_vars: Mapping[str, Any] | None = None) -> TaskResult:
        super().run(tmp, task_vars)
        task_vars = task_vars or {}
        with watching_vaults(task_vars) as vault_reads:
            task = Task(
                host=str(task_vars["inventory_hostname"]),
                check_mode=bool(self._task.check_mode),
                diff_mode=bool(self._task.diff),
                record=record_of_this_run(),
                display=AnsibleDisplay(self._display),
                variables=AnsibleVariables(task_vars, self._templar, vault_reads),
                connection=AnsibleConnection(self, task_vars),
            )
            try:
                return {"changed": False, **self._call(task, native(self._task.args))}
            except (CrossfleetError, OSError) as error:
                return {"failed": True, "msg": task.hidden(str(error))}
            finally:
                self._remove_tmp_path(self._connection._shell.tmpdir)

    def _call(self, task: Task, arguments: dict[str, Any]) -> TaskResult:
        if len(self.COMMANDS) == 1:
            [command] = self.COMMANDS.values()
        else:
            command = self.COMMANDS[arguments.pop("step")]
        return command(task, parse(_model_of(command), arguments, "" if self.IS_PUBLIC else PREFIX))


def record_of_this_run() -> Record:
    """Ansible makes its scratch folder for each run, for its user alone, and removes it afterwards."""
    return Record(Path(constants.DEFAULT_LOCAL_TMP) / "crossfleet")


def _model_of(command: CommandFunction) -> type[Model]:
    model: type[Model] = typing.get_type_hints(command)["args"]
    return model
