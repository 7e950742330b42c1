"""The steps of the playbook `audit`."""

from __future__ import annotations

from ..plugin_utils.adapter.action import Action
from ..plugin_utils.commands import audit


class ActionModule(Action):
    COMMANDS = {"read_board": audit.read_board, "list_updates": audit.list_updates}
