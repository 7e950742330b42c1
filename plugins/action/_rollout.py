"""The steps of a rollout that come before and after the module `release`, and those of a reboot in waves."""

from __future__ import annotations

from ..plugin_utils.adapter.action import Action
from ..plugin_utils.commands import reboot, rollout


class ActionModule(Action):
    COMMANDS = {
        "plan": rollout.plan,
        "find_unfinished": rollout.find_unfinished,
        "end": rollout.end,
        "find_last": rollout.find_last,
        "plan_reboot": reboot.plan,
        "reboot": reboot.reboot_board,
    }
