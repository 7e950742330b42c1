"""Show or fetch the end of each service's journal."""

from __future__ import annotations

from pathlib import Path

from ..module_utils.files import replacing
from ..plugin_utils.adapter.base import TaskResult
from ..plugin_utils.adapter.fleet import FleetAction
from ..plugin_utils.adapter.secrets import hide
from ..plugin_utils.fleet.backtraces import with_lines
from ..plugin_utils.fleet.lifecycle import journal, with_a_service
from ..plugin_utils.output.stored import folder_name
from ..plugin_utils.report.text import printable
from ..plugin_utils.schema.variables import OperationVariables


class Arguments(OperationVariables):
    output_dir: Path


class ActionModule(FleetAction[Arguments]):
    ARGUMENTS = Arguments

    def work(self, args: Arguments) -> TaskResult:
        is_fetched = args.log_fetch and not self.check_mode
        profile = self.own_profile()
        self.learn_the_boards_secrets(profile)
        for stack in with_a_service(profile.probe().stacks):
            log = hide(journal(self.board(), stack, args.log_lines, args.log_since.strip()), self.secrets)
            log = with_lines(log, args.output_dir)
            if not log:
                self.tell(self.host, f"{stack} has logged nothing, or the login is not in the group systemd-journal.")
            if is_fetched:
                path = args.output_dir / "logs" / folder_name(self.host) / f"{stack}.log"
                with replacing(path) as scratch:
                    scratch.write_text(printable(log) + "\n" * bool(log), encoding="utf-8")
                self.tell(self.host, str(path))
            else:
                for line in log.splitlines():
                    self.tell(self.host, line.expandtabs())
        return {"changed": is_fetched}
