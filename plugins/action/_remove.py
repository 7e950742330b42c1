"""Take apps or stacks off a board."""

from __future__ import annotations

from ..plugin_utils.adapter.fleet import SessionAction, SessionArguments
from ..plugin_utils.fleet.lifecycle import remove
from ..plugin_utils.fleet.session import BoardSession
from ..plugin_utils.output.history import Move


class ActionModule(SessionAction):
    IN_HISTORY = "remove"

    def work_on(self, session: BoardSession, args: SessionArguments) -> None:
        profile = session.profile
        profile.require_lasting_home()
        live = {stack: state.revision for stack, state in profile.probe().stacks.items() if state.live}
        if self.check_mode:
            session.changed = bool(live)
            for stack in live:
                session.show(f"Would remove {stack}, and {'its data too' if args.remove_data else 'keep its data'}.")
            return
        session.moves = {stack: Move(revision, "") for stack, revision in live.items()}
        for entry in session.result.stacks.values():
            entry.release = entry.version = ""
        remove(session, with_data=args.remove_data)
        for stack in profile.apps:
            session.result.notes.append(f"The inventory still defines {stack}, so a deploy may bring it back.")
