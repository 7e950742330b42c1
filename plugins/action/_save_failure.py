"""Note in the run's results that a step failed, so that no board is touched and the report says why."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from ..module_utils.errors import CrossfleetError
from ..plugin_utils.adapter.base import TaskResult
from ..plugin_utils.adapter.building import BuildAction
from ..plugin_utils.output import saved
from ..plugin_utils.output.console import NOTED
from ..plugin_utils.schema.base import Model


class Arguments(Model):
    output_dir: Path
    step: str
    result: dict[str, Any]  # of any task


class ActionModule(BuildAction[Arguments]):
    _requires_connection = False
    ARGUMENTS = Arguments

    def work(self, args: Arguments) -> TaskResult:
        failed = next((item for item in args.result.get("results", []) if item.get("failed")), args.result)
        message, _, log = str(failed.get("msg", "")).partition("\n")
        if self.check_mode:
            raise CrossfleetError(message)
        saved.save_problem(args.output_dir, args.step, message, log)
        return {NOTED: True}
