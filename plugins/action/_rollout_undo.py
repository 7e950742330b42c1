"""Name the boards that a rollout changed, if it has halted, or else those that are left to prune."""

from __future__ import annotations

from ..plugin_utils.adapter.base import TaskResult
from ..plugin_utils.adapter.fleet import FleetAction
from ..plugin_utils.fleet.rollout import PRUNE_DEFERRED, REPLACED, TURN
from ..plugin_utils.schema.base import Model


class Arguments(Model):
    boards: list[str]


class ActionModule(FleetAction[Arguments]):
    _requires_connection = False
    ARGUMENTS = Arguments

    def work(self, args: Arguments) -> TaskResult:
        changed = [name for name in args.boards if self.record.find(REPLACED, name)]
        return {"boards": list(filter(self._has_work_left, changed))}

    def _has_work_left(self, name: str) -> bool:
        return bool(self.record.get(TURN, name).gate.why_halted() or self.record.find(PRUNE_DEFERRED, name))
