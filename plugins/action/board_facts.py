"""The controller's side of the module `board_facts`, which is documented in plugins/modules."""

from __future__ import annotations

from ..plugin_utils.adapter.action import Action
from ..plugin_utils.commands import board_facts


class ActionModule(Action):
    IS_PUBLIC = True
    COMMANDS = {"gather": board_facts.gather}
