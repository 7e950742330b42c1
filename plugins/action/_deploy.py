"""Admit, upload, check and activate. They are one task because the board's lock must last through all of them."""

from __future__ import annotations

import dataclasses

from ..plugin_utils.adapter.fleet import SessionAction, SessionArguments
from ..plugin_utils.fleet.deploy import assess, deploy, forecast, moves_for
from ..plugin_utils.fleet.distribution import Distribution
from ..plugin_utils.fleet.errors import NotReached
from ..plugin_utils.fleet.rollout import PRUNE_DEFERRED, REPLACED, TURN, Turn
from ..plugin_utils.fleet.session import BoardSession
from ..plugin_utils.output.history import DEPLOY, read_history, write_history
from ..plugin_utils.output.results import BoardResult, Status


class ActionModule(SessionAction):
    def work_on(self, session: BoardSession, args: SessionArguments) -> None:
        profile = session.profile
        turn = self.record.find(TURN, profile.name)
        distributions = assess(profile, args.output_dir, session.result)
        if turn and (halted := turn.gate.why_halted()):
            raise NotReached(halted)
        if turn and turn.releases != [each.release for each in distributions]:
            raise NotReached("crossfleet_release has come to name another build. Run the playbook again.")
        if distributions and self.check_mode:
            session.changed = True
            session.result.reason = forecast(profile, distributions)
            session.show(session.result.reason)
        elif distributions:
            self._deploy(session, distributions, args, turn)
        if not session.moves and not (distributions and self.check_mode):
            self.note_unrun_hooks(args.output_dir, profile, session.result)

    def _deploy(
        self, session: BoardSession, distributions: list[Distribution], args: SessionArguments, turn: Turn | None
    ) -> None:
        profile = session.profile
        session.moves = moves_for(profile, distributions)
        if session.moves:  # so that `undo` finds a deploy whose controller died
            unfinished = dataclasses.replace(session.result, status=Status.NOT_REACHED)
            self.save(args.output_dir, unfinished, DEPLOY, session.moves)
        share, may_be_undone = (turn.share, turn.may_be_undone) if turn else (None, False)
        options = args.check_options(profile)
        deploy(session, distributions, options, args.keep_releases, share, may_be_undone=may_be_undone)
        self.record.put(REPLACED, profile.name, session.replaced)
        if session.replaced:
            self.record.put(PRUNE_DEFERRED, profile.name, may_be_undone and args.keep_releases == 1)
            history = read_history(args.output_dir, profile.name)
            write_history(args.output_dir, dataclasses.replace(history, hooks=profile.hooks.digest))

    def finish(self, session: BoardSession, args: SessionArguments) -> None:
        turn = self.record.find(TURN, session.profile.name)
        if turn and self.has_failed(session.result):
            turn.gate.note_failure(canary=turn.canary)
        super().finish(session, args)

    def has_failed(self, result: BoardResult) -> bool:
        return result.status not in (Status.PASSED, Status.NOT_REACHED)
