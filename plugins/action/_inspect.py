"""Look at what is live on a board, without changing a release."""

from __future__ import annotations

from ..plugin_utils.adapter.action import Action
from ..plugin_utils.commands import debug, logs, run, status


class ActionModule(Action):
    COMMANDS = {
        "status": status.find_status,
        "logs": logs.read_logs,
        "run": run.run_command,
        "debug": debug.write_script,
    }
