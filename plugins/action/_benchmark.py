"""The steps of the playbook `benchmark`."""

from __future__ import annotations

from ..plugin_utils.adapter.action import Action
from ..plugin_utils.commands import benchmark


class ActionModule(Action):
    COMMANDS = {
        "choose_runtimes": benchmark.choose_runtimes,
        "measure": benchmark.measure,
        "rank": benchmark.rank,
    }
