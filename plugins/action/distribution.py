"""The controller's side of the module `distribution`, which is documented in plugins/modules."""

from __future__ import annotations

from ..plugin_utils.adapter.action import Action
from ..plugin_utils.commands import distribution


class ActionModule(Action):
    IS_PUBLIC = True
    COMMANDS = {"build": distribution.build_distributions}
