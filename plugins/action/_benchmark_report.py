"""Rank what the boards have measured, and write it down."""

from __future__ import annotations

from pathlib import Path

from ..plugin_utils.adapter.base import Action, TaskResult
from ..plugin_utils.output.trials import TRIALS
from ..plugin_utils.report import ranking
from ..plugin_utils.schema.base import Model


class Arguments(Model):
    boards: list[str]
    output_dir: Path


class ActionModule(Action[Arguments]):
    _requires_connection = False
    ARGUMENTS = Arguments

    def work(self, args: Arguments) -> TaskResult:
        if self.check_mode:
            return {"skipped": True, "msg": "Would rank the runs."}
        boards = [self.record.get(TRIALS, name) for name in args.boards]
        page = ranking.write(boards, args.output_dir)
        self.show(f"\n{ranking.table(boards)}\n\nThe plots are in {page}\n")
        faults = ranking.faults(boards)
        return {"failed": bool(faults), "msg": "\n".join(faults)}
