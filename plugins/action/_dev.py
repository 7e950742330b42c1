"""The steps of the playbook `dev`."""

from __future__ import annotations

from ..plugin_utils.adapter.action import Action
from ..plugin_utils.commands import dev


class ActionModule(Action):
    COMMANDS = {
        "choose": dev.choose,
        "prepare_board": dev.prepare_board,
        "develop": dev.develop,
    }
