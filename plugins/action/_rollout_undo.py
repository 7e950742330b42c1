"""Name the boards that a rollout changed, if it has halted."""

from __future__ import annotations

from typing import Any, ClassVar

from ..plugin_utils.fleet.action import Arguments, FleetAction
from ..plugin_utils.fleet.run import shared


class ActionModule(FleetAction):
    _requires_connection = False
    ARGUMENTS: ClassVar = {"boards": {"type": "list", "elements": "str", "required": True}}

    def work(self, args: Arguments, task_vars: dict[str, Any]) -> dict[str, Any]:
        changed = [name for name in args["boards"] if shared().get("replaced", name)]
        return {"boards": [name for name in changed if shared().get("turn", name).gate.why_halted()]}
