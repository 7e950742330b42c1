"""Learn what a board is and what it holds. A board that is down is noted, not failed: a later step reports it."""

from __future__ import annotations

import re
import time

from ansible.errors import AnsibleError

from ..module_utils.errors import CrossfleetError
from ..plugin_utils.actions.base import TaskResult, native
from ..plugin_utils.actions.board_apps import render_apps, shipped_texts
from ..plugin_utils.actions.fleet import FleetAction
from ..plugin_utils.actions.secrets import hide, secrets_in
from ..plugin_utils.fleet.access import access_refusals
from ..plugin_utils.fleet.activation import Hooks
from ..plugin_utils.fleet.checks import CheckOptions
from ..plugin_utils.fleet.errors import BoardError, Failure
from ..plugin_utils.fleet.probe import probe_board
from ..plugin_utils.fleet.profile import PROFILE, Profile
from ..plugin_utils.run.topics import BOARD_WANTS, BoardWants
from ..plugin_utils.schema.releases import pins_of
from ..plugin_utils.schema.variables import BoardVariables


class ActionModule(FleetAction[BoardVariables]):
    ARGUMENTS = BoardVariables

    def work(self, args: BoardVariables) -> TaskResult:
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
        self._render_apps(profile)
        profile.pins = pins_of(args.release, args.stacks, profile.apps)
        files = [app.settings.files for app in profile.apps.values() if app.settings]
        texts = (text for each in (*files, profile.hooks.files) for text in each.values())
        self.secrets = profile.secrets = secrets_in(texts, self.task_vars)
        if not (profile.target and self.task_vars.get("_crossfleet_targets_only")):
            self._probe(profile)
        self.record.put(PROFILE, self.host, profile)
        self.record.put(
            BOARD_WANTS, self.host, BoardWants(profile.target, profile.stacks, not args.target, profile.pins)
        )
        return {}

    def _render_apps(self, profile: Profile) -> None:
        """They may hold secrets, and so are no argument of the task, which Ansible can show."""
        try:
            typed = native(self._templar.resolve_variable_expression("__device_apps"))
            profile.apps = render_apps(typed, profile.stacks, self._templar, self.task_vars) if typed else {}
        except (AnsibleError, CrossfleetError) as error:
            profile.apps_fault = str(error)
            return
        if typed and secrets_in(shipped_texts(typed), self.task_vars):
            self.warn(
                "A value from a vault is in an app's options, checks or service.arguments, and so reaches its "
                "distribution and a command line. Move it to service.environment or config."
            )

    def _probe(self, profile: Profile) -> None:
        started = time.monotonic()
        try:
            board = self.board()
            profile.found = probe_board(board, profile.stacks)
            profile.target = profile.target or profile.found.target
            profile.lacks_access = access_refusals(board, {name: app.access for name, app in profile.apps.items()})
        except BoardError as error:
            profile.found = Failure.of(error)
            self.trouble(profile.name, hide(str(error), self.secrets))
        profile.seconds = time.monotonic() - started


def _hooks(args: BoardVariables) -> Hooks:
    commands = (args.before_activate, args.after_activate, args.health_check)
    before, after, health = (command.replace("\r\n", "\n").strip() for command in commands)
    return Hooks(before, after, health, args.hook_timeout)
