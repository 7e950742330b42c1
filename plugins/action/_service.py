"""Start, stop or restart a board's services."""

from __future__ import annotations

from ..plugin_utils.adapter.fleet import SessionAction, SessionArguments
from ..plugin_utils.fleet.lifecycle import is_due, set_services, with_a_service
from ..plugin_utils.fleet.session import BoardSession


class ActionModule(SessionAction):
    def work_on(self, session: BoardSession, args: SessionArguments) -> None:
        wanted = str(args.service_state)
        states = session.profile.probe().stacks
        due = [stack for stack in with_a_service(states) if is_due(states[stack], wanted)]
        if not self.check_mode:
            set_services(session, wanted)
        elif due:
            session.changed = True
            session.show(f"The service of {', '.join(due)} would be {wanted}.")
