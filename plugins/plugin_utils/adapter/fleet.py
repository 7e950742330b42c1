"""The base of the fleet half's action plugins."""

from __future__ import annotations

import dataclasses
import functools
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import ClassVar

from ...module_utils.errors import printable
from ..fleet import backtraces
from ..fleet.board import Board
from ..fleet.checks import CheckOptions
from ..fleet.errors import Failure
from ..fleet.profile import PROFILE, Profile
from ..fleet.session import BoardSession, recording
from ..fleet.settings import parse_secrets
from ..output.console import NOTED
from ..output.controller import controller_is_alive, controller_name
from ..output.history import DEPLOY, Move, read_history, write_history
from ..output.results import BoardResult, Status
from ..output.saved import save_board
from ..output.topics import CANNOT_BUILD, CHOSEN_BUILDS
from ..schema.variables import BoardVariables, OperationVariables
from .base import Action, Arguments, TaskResult
from .connection import AnsibleTransport
from .secrets import SHORTEST, hide

SHOWS_OUTPUT = 3  # the verbosity from which Ansible shows all that a command prints


class FleetAction(Action[Arguments]):
    secrets: Sequence[str] = ()  # of the board that the task works on

    def board(self, upload_limit: int | None = None) -> Board:
        if self.secrets:
            self._silence_ansible()
        return Board(AnsibleTransport(self._connection), controller_name(), upload_limit)

    def _silence_ansible(self) -> None:
        if self._display.verbosity >= SHOWS_OUTPUT:
            self._connection._play_context.no_log = True

    def learn_the_boards_secrets(self, profile: Profile) -> None:
        """It may print an earlier secret, or one from a vault that this run cannot open."""
        if stacks := profile.stacks_with_unknown_secrets():
            self._silence_ansible()
            listed = parse_secrets(self.board().run("secrets", *stacks).lines("secrets"))
            self.secrets = sorted({*self.secrets, *(secret for secret in listed if len(secret) >= SHORTEST)})

    def profile(self, name: str) -> Profile:
        profile = self.record.find(PROFILE, name) or Profile(name, [])
        if reason := self.record.find(CANNOT_BUILD, name):
            profile.found = Failure(Status.REFUSED, reason)
        profile.chosen = self.record.find(CHOSEN_BUILDS, profile.target) or {}
        return profile

    def own_profile(self) -> Profile:
        """That of the play's host, whose secrets are hidden from here on."""
        profile = self.profile(self.host)
        self.secrets = profile.secrets
        return profile

    def tell(self, name: str, text: str, color: str | None = None) -> None:
        """Show a line about a board, which may hold what the board has printed."""
        line = f"{name}: {hide(text, self.secrets)}"
        self.show(printable(line), color)

    def _tell_of_host(self, text: str) -> None:
        self.tell(self.host, text)

    def save(
        self, output_dir: Path, result: BoardResult, action: str = "", moves: Mapping[str, Move] | None = None
    ) -> None:
        if self.check_mode or not controller_is_alive():
            return
        save_board(output_dir, result)
        history = read_history(output_dir, result.name)
        history.see(result)
        if moves:
            history.add(action, result, moves)
        write_history(output_dir, history)

    def note_unrun_hooks(self, output_dir: Path, profile: Profile, result: BoardResult) -> None:
        """For a board on which a deploy activates nothing."""
        last_run = read_history(output_dir, profile.name).hooks
        hooks = profile.hooks
        if (hooks.before_activate or hooks.after_activate) and last_run not in ("", hooks.digest):
            result.notes.append("A hook has changed. Those before and after an activation wait for the next one.")


class SessionArguments(BoardVariables, OperationVariables):
    """A task gives only those that it needs."""

    output_dir: Path

    def check_options(self, profile: Profile) -> CheckOptions:
        return dataclasses.replace(
            profile.checks, timeout=self.check_timeout, retries=self.test_retries, output_dir=self.output_dir
        )


class SessionAction(FleetAction[SessionArguments]):
    """Works on a board that has been probed, saves its result, and fails unless it passed."""

    ARGUMENTS = SessionArguments
    IN_HISTORY: ClassVar[str] = DEPLOY

    def work_on(self, session: BoardSession, args: SessionArguments) -> None:
        raise NotImplementedError

    def work(self, args: SessionArguments) -> TaskResult:
        profile = self.own_profile()
        result = profile.new_result()
        board = self.board(profile.upload_limit)
        session = BoardSession(board, profile, self.record, args.lock_wait, self._tell_of_host, result)
        session.progress = functools.partial(self.progress, self.host)
        session.milestone = functools.partial(self.milestone, self.host)
        with recording(result):
            profile.probe()
            self.learn_the_boards_secrets(profile)
            self.work_on(session, args)
        backtraces.add_lines(result, args.output_dir)
        result.rewrite(lambda text: hide(text, self.secrets))
        self.finish(session, args)
        has_failed = self.has_failed(result)
        if session.result.seconds.keys() - {"probe"}:  # it has had a live line
            self.progress(self.host, result.status.replace("_", " "), 1, is_trouble=has_failed)
        return {"changed": session.changed, "failed": has_failed, "msg": result.reason, NOTED: True}

    def finish(self, session: BoardSession, args: SessionArguments) -> None:
        self.save(args.output_dir, session.result, self.IN_HISTORY, session.moves)

    def has_failed(self, result: BoardResult) -> bool:
        return result.status != Status.PASSED
