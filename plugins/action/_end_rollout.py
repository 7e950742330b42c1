"""End a board's part in a rollout that could be undone: go back if it has halted, and else prune what was held."""

from __future__ import annotations

from ..plugin_utils.adapter.fleet import SessionAction, SessionArguments
from ..plugin_utils.fleet.errors import RolledBack
from ..plugin_utils.fleet.prune import prune
from ..plugin_utils.fleet.rollback import rollback
from ..plugin_utils.fleet.rollout import REPLACED, TURN
from ..plugin_utils.fleet.session import BoardSession
from ..plugin_utils.output.history import DEPLOY, read_history, write_history
from ..plugin_utils.output.saved import load_board


class ActionModule(SessionAction):
    def work_on(self, session: BoardSession, args: SessionArguments) -> None:
        deployed = load_board(args.output_dir, self.host)
        result = session.result
        result.stacks, result.seconds, result.notes = deployed.stacks, deployed.seconds, deployed.notes
        if halted := self.record.get(TURN, self.host).gate.why_halted():
            rollback(session, self.record.get(REPLACED, self.host))
            raise RolledBack(f"{halted} This board passed, and was rolled back.")
        with session.locked() as states:
            for stack, state in states.items():
                prune(session, stack, state, args.keep_releases)

    def finish(self, session: BoardSession, args: SessionArguments) -> None:
        """The deploy's entry keeps its verdict on the release."""
        self.save(args.output_dir, session.result)
        history = read_history(args.output_dir, self.host)
        history.own_entry(DEPLOY).status = session.result.status
        write_history(args.output_dir, history)
