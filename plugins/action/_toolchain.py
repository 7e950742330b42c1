"""The steps of the role `toolchain`."""

from __future__ import annotations

from ..plugin_utils.adapter.action import Action
from ..plugin_utils.commands import toolchain


class ActionModule(Action):
    COMMANDS = {"find_missing": toolchain.find_missing, "set_up": toolchain.set_up}
