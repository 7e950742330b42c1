"""The base of the action plugins that take a board back."""

from __future__ import annotations

from ..fleet.revisions import release_of
from ..fleet.rollback import earlier_revisions, rollback
from ..fleet.session import BoardSession
from .fleet import SessionAction


class GoingBackAction(SessionAction):
    def go_back(self, session: BoardSession, revisions: dict[str, str] | None) -> None:
        """To these revisions, or else by one step."""
        session.profile.require_lasting_home()
        states = session.profile.probe().stacks
        planned = earlier_revisions(states) if revisions is None else revisions
        if self.check_mode:
            for stack, revision in planned.items():
                if revision != states[stack].revision:
                    session.changed = True
                    session.show(f"Would roll {stack} back to {release_of(revision) or 'no release'}.")
            return
        try:
            rollback(session, revisions)
        finally:
            for stack, move in session.moves.items():
                entry = session.result.stacks[stack]
                entry.release = release_of(move.after)
                entry.version = states[stack].versions.get(entry.release, "")
