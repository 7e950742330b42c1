"""Keep, for the doctor's list, why a board could not even be probed."""

from __future__ import annotations

from ..plugin_utils.adapter.base import TaskResult
from ..plugin_utils.adapter.fleet import FleetAction
from ..plugin_utils.doctor.boards import UNPROBED
from ..plugin_utils.output.console import NOTED
from ..plugin_utils.schema.base import Model


class Arguments(Model):
    message: str


class ActionModule(FleetAction[Arguments]):
    _requires_connection = False
    ARGUMENTS = Arguments

    def work(self, args: Arguments) -> TaskResult:
        self.record.put(UNPROBED, self.host, args.message)
        return {NOTED: True}
