"""Learn what a board is and what it holds. A board that is down is noted, not failed: a later step reports it."""

from __future__ import annotations

import contextlib
import dataclasses
import re
import time
from pathlib import Path

from ansible.errors import AnsibleError

from ..module_utils.errors import CrossfleetError
from ..plugin_utils.adapter.base import TaskResult
from ..plugin_utils.adapter.board_apps import listing_secrets, render_apps
from ..plugin_utils.adapter.fleet import FleetAction
from ..plugin_utils.adapter.secrets import hide
from ..plugin_utils.adapter.vault import native
from ..plugin_utils.fleet.access import access_refusals
from ..plugin_utils.fleet.activation import Hooks
from ..plugin_utils.fleet.checks import CheckOptions
from ..plugin_utils.fleet.errors import BoardError, Failure
from ..plugin_utils.fleet.probe import PRESET_TARGETS, probe_board
from ..plugin_utils.fleet.profile import PROFILE, Profile
from ..plugin_utils.output.history import read_history, write_history
from ..plugin_utils.output.results import Status
from ..plugin_utils.output.topics import BOARD_WANTS, BoardWants
from ..plugin_utils.schema.releases import names_only_others, pins_of
from ..plugin_utils.schema.variables import BoardVariables

_COMMANDS = ("device_before_activate", "device_after_activate", "device_health_check", "device_command")


class Arguments(BoardVariables):
    output_dir: Path


class ActionModule(FleetAction[Arguments]):
    ARGUMENTS = Arguments

    def work(self, args: Arguments) -> TaskResult:
        for stack in args.stacks:
            if not re.fullmatch(r"\w[\w.-]*", stack, re.ASCII):
                raise CrossfleetError(f"'{stack}' cannot be a stack's name. Use letters, digits and underscores.")
        emulated = "emulated" in self.task_vars["group_names"]
        profile = Profile(
            name=self.host,
            stacks=args.stacks,
            target=args.target,
            emulated=emulated,
            checks=CheckOptions(args.run_checks, args.expected_failures, args.split_tests, emulated=emulated),
            allow_volatile_home=args.allow_volatile_home,
            upload_limit=args.upload_limit,
            hooks=_hooks(args),
        )
        self._read_apps_and_secrets(profile)
        profile.pins = pins_of(args.release, args.stacks, profile.apps)
        profile.names_only_other_stacks = names_only_others(args.release, args.stacks)
        if not (profile.target and self._wants_only_the_target):
            self._probe(profile, args.output_dir)
        self.record.put(PROFILE, self.host, profile)
        self.record.put(
            BOARD_WANTS, self.host, BoardWants(profile.target, profile.stacks, not args.target, profile.pins)
        )
        return {}

    @property
    def _wants_only_the_target(self) -> bool:
        return bool(self.task_vars.get("_crossfleet_targets_only"))

    def _read_apps_and_secrets(self, profile: Profile) -> None:
        """The apps may hold secrets, and so are no argument of the task, which Ansible can show."""
        try:
            typed = native(self._templar.resolve_variable_expression("__device_apps"))
            profile.apps = render_apps(typed, profile.stacks, self._templar, self.task_vars) if typed else {}
        except (AnsibleError, CrossfleetError) as error:
            profile.apps_fault = str(error)
        self._read_commands()
        self.secrets = profile.secrets = self.vault_reads.secrets()
        profile.apps = {name: listing_secrets(app, profile.secrets) for name, app in profile.apps.items()}
        profile.apps_fault = hide(profile.apps_fault, profile.secrets)

    def _read_commands(self) -> None:
        """Again, so that it is noted what they take from a vault. Ansible has read them before the task began."""
        for name in _COMMANDS:
            with contextlib.suppress(AnsibleError):  # the task that runs the command reports that
                native(self._templar.resolve_variable_expression(name))

    def hidden(self, message: str) -> str:
        self._read_commands()
        return super().hidden(message)

    def _probe(self, profile: Profile, output_dir: Path) -> None:
        started = time.monotonic()
        try:
            board = self.board()
            profile.found = probe_board(board, profile.stacks)
            profile.target = profile.target or profile.found.target
            profile.lacks_access = access_refusals(board, {name: app.access for name, app in profile.apps.items()})
        except BoardError as error:
            failure = Failure(error.status, hide(str(error), self.secrets), hide(error.log, self.secrets))
            self._note_failure(profile, failure, output_dir)
        else:
            if self._wants_only_the_target and not self.check_mode:  # any other run saves it with the board's result
                history = read_history(output_dir, profile.name)
                write_history(output_dir, dataclasses.replace(history, target=profile.target))
        profile.seconds = time.monotonic() - started

    def _note_failure(self, profile: Profile, failure: Failure, output_dir: Path) -> None:
        """A board that is off still gets a build, for the target that it last had."""
        profile.found = failure
        if not profile.target and failure.status == Status.UNREACHABLE:
            last_target = read_history(output_dir, profile.name).target
            profile.target = last_target if last_target in PRESET_TARGETS else ""
        if not self._wants_only_the_target:
            self.trouble(profile.name, failure.reason)
        elif profile.target:
            self.tell(profile.name, f"It does not answer, so its target is taken to be {profile.target}, as before.")


def _hooks(args: BoardVariables) -> Hooks:
    commands = (args.before_activate, args.after_activate, args.health_check)
    before, after, health = (command.replace("\r\n", "\n").strip() for command in commands)
    return Hooks(before, after, health, args.hook_timeout)
