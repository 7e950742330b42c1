"""Run a command with the live releases' programs on its PATH, and show what it prints."""

from __future__ import annotations

from pathlib import Path

from ..plugin_utils.adapter.base import TaskResult
from ..plugin_utils.adapter.fleet import FleetAction
from ..plugin_utils.adapter.secrets import hide
from ..plugin_utils.fleet.backtraces import with_lines
from ..plugin_utils.fleet.checks import TIMEOUT_STATUSES
from ..plugin_utils.fleet.state import require_live
from ..plugin_utils.schema.variables import BoardVariables

SECONDS = 600


class Arguments(BoardVariables):
    output_dir: Path


class ActionModule(FleetAction[Arguments]):
    ARGUMENTS = Arguments

    def work(self, args: Arguments) -> TaskResult:
        profile = self.own_profile()
        for stack, state in profile.probe().stacks.items():
            require_live(state, stack)
        command = args.command.strip() or profile.stacks[0]
        seconds = args.check_timeout or SECONDS
        if self.check_mode:
            return {"skipped": True, "msg": hide(f"Would run {command}.", self.secrets)}
        self.learn_the_boards_secrets(profile)
        reply = self.board().run("run", seconds, command, *profile.stacks, seconds=seconds + 60)
        for line in with_lines(hide(reply.text("output"), self.secrets), args.output_dir).splitlines():
            self.tell(profile.name, line.expandtabs())
        status = reply.text("status")[:3]
        if status == "0":
            return {"changed": True}
        hints = {"127": " Name a program of the release in crossfleet_command."}
        hints |= dict.fromkeys(
            map(str, TIMEOUT_STATUSES), f" It may run for {seconds} s; see crossfleet_check_timeout."
        )
        return {"changed": True, "failed": True, "msg": f"It ended with exit code {status}.{hints.get(status, '')}"}
