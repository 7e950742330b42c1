"""Write a starting inventory and an example app into an empty folder."""

from __future__ import annotations

from ..plugin_utils.adapter.action import Action
from ..plugin_utils.commands import init


class ActionModule(Action):
    COMMANDS = {"write_starter": init.write_starter}
