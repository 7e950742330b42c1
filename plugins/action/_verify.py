"""Run the checks of a board's live releases again."""

from __future__ import annotations

import dataclasses

from ..plugin_utils.adapter.fleet import SessionAction, SessionArguments
from ..plugin_utils.fleet.session import BoardSession
from ..plugin_utils.fleet.state import require_live
from ..plugin_utils.fleet.status import verify


class ActionModule(SessionAction):
    def work_on(self, session: BoardSession, args: SessionArguments) -> None:
        for stack, state in session.profile.probe().stacks.items():
            live = require_live(state, stack)
            if self.check_mode:
                session.show(f"Would check {stack} {live}.")
        if not self.check_mode:
            verify(session, dataclasses.replace(args.check_options(session.profile), split_tests=False))
