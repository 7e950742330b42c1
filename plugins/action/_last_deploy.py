"""Name the boards and stacks that the last deploy set out to change."""

from __future__ import annotations

from datetime import UTC, datetime
from pathlib import Path

from ..module_utils.errors import CrossfleetError
from ..plugin_utils.adapter.base import TaskResult
from ..plugin_utils.adapter.fleet import FleetAction
from ..plugin_utils.output.history import last_deploy, read_history
from ..plugin_utils.report import text
from ..plugin_utils.schema.base import Model


class Arguments(Model):
    output_dir: Path
    boards: list[str]


class ActionModule(FleetAction[Arguments]):
    _requires_connection = False
    ARGUMENTS = Arguments

    def work(self, args: Arguments) -> TaskResult:
        entries = last_deploy(read_history(args.output_dir, name) for name in args.boards)
        if not entries:
            raise CrossfleetError(
                f"{args.output_dir} knows of no deploy to these boards. "
                "Run undo with the output folder that the deploy had, or use rollback."
            )
        began = datetime.fromtimestamp(min(entry.time for entry in entries.values()), UTC)
        self.show(f"The last deploy was at {text.moment(began.isoformat())}, to {text.some(list(entries))}.")
        return {"stacks": {name: list(entry.stacks) for name, entry in entries.items()}}
