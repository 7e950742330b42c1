"""The steps of the playbook `doctor`."""

from __future__ import annotations

from ..plugin_utils.adapter.action import Action
from ..plugin_utils.commands import doctor


class ActionModule(Action):
    COMMANDS = {"note_unprobed": doctor.note_unprobed, "examine": doctor.examine}
