"""The controller's steps of the role `bootstrap`."""

from __future__ import annotations

from ..plugin_utils.adapter.action import Action
from ..plugin_utils.commands import bootstrap


class ActionModule(Action):
    COMMANDS = {
        "read_user_key": bootstrap.read_user_key,
        "record_host_key": bootstrap.record_host_key,
        "check_login": bootstrap.check_login,
    }
