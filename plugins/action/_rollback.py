"""Return a board to its previous releases, or to those that crossfleet_release names."""

from __future__ import annotations

import dataclasses

from ..plugin_utils.adapter.fleet import SessionArguments
from ..plugin_utils.adapter.going_back import GoingBackAction
from ..plugin_utils.fleet.deploy import assess, deploy, forecast, moves_for
from ..plugin_utils.fleet.rollback import named_revisions
from ..plugin_utils.fleet.session import BoardSession


class ActionModule(GoingBackAction):
    IN_HISTORY = "rollback"

    def work_on(self, session: BoardSession, args: SessionArguments) -> None:
        profile = session.profile
        if profile.names_only_other_stacks:
            session.result.notes.append("crossfleet_release names none of its stacks, so it was left as it is.")
            return
        if not profile.pins:
            self.go_back(session, None)
            return
        revisions = named_revisions(profile, args.output_dir)
        if not all(revisions.values()):
            self._bring_back(session, args)
            return
        for stack, revision in revisions.items():
            if revision == profile.probe().stacks[stack].revision:
                session.result.notes.append(f"{stack} is at {profile.pins[stack]} already, as crossfleet_release asks.")
        self.go_back(session, revisions)

    def _bring_back(self, session: BoardSession, args: SessionArguments) -> None:
        """Deploy the named builds, since the board has pruned one of them, or never had it."""
        profile = dataclasses.replace(session.profile, stacks=list(session.profile.pins))
        distributions = assess(profile, args.output_dir, session.result)
        if self.check_mode:
            session.changed = True
            session.show(forecast(profile, distributions))
            return
        session.moves = moves_for(profile, distributions)
        deploy(session, distributions, args.check_options(profile), args.keep_releases)
