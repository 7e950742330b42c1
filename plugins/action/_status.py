"""Find a board's live releases, and the files in them that have drifted."""

from __future__ import annotations

from ..plugin_utils.adapter.fleet import SessionAction, SessionArguments
from ..plugin_utils.fleet.session import BoardSession
from ..plugin_utils.fleet.status import compare_with_inventory, status


class ActionModule(SessionAction):
    def work_on(self, session: BoardSession, args: SessionArguments) -> None:
        if self.check_mode:  # which makes no report
            for stack, entry in session.result.stacks.items():
                session.show(f"{stack} is at {entry.live_version or entry.live or 'no release'}.")
        compare_with_inventory(session, args.output_dir)
        status(session, is_dry_run=self.check_mode)
