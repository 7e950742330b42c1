"""The steps of the role `lab`, for one emulated board."""

from __future__ import annotations

from ..plugin_utils.adapter.action import Action
from ..plugin_utils.commands import lab


class ActionModule(Action):
    COMMANDS = {
        "inspect": lab.inspect,
        "make_roots": lab.make_roots,
        "start": lab.start,
        "reboot": lab.reboot,
        "stop": lab.stop,
        "cut_power": lab.cut_power,
    }
