"""Take back what the last deploy did to a board."""

from __future__ import annotations

from ..plugin_utils.adapter.fleet import SessionArguments
from ..plugin_utils.adapter.going_back import GoingBackAction
from ..plugin_utils.fleet.rollback import undoing
from ..plugin_utils.fleet.session import BoardSession
from ..plugin_utils.output.history import last_deploy, read_history


class ActionModule(GoingBackAction):
    IN_HISTORY = "undo"

    def work_on(self, session: BoardSession, args: SessionArguments) -> None:
        entry = last_deploy([read_history(args.output_dir, self.host)])[self.host]
        moves = {stack: change.move for stack, change in entry.stacks.items()}
        self.go_back(session, undoing(session, moves))
