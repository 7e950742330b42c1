"""The controller's side of the module `release`, which is documented in plugins/modules."""

from __future__ import annotations

from ..plugin_utils.adapter.action import Action
from ..plugin_utils.commands import release


class ActionModule(Action):
    IS_PUBLIC = True
    COMMANDS = {"bring_to_state": release.bring_to_state}
