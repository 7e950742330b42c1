"""Refuse bad tags or a bad inventory at the start of a playbook."""

from __future__ import annotations

from ..plugin_utils.adapter.action import Action
from ..plugin_utils.commands import start

start.warm_up()


class ActionModule(Action):
    COMMANDS = {"check_tags": start.check_tags, "check_inventory": start.check_inventory}
