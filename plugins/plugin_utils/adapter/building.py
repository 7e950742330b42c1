"""The base of the build half's action plugins."""

from __future__ import annotations

import contextlib
import os
import typing
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TypeVar

from ansible import constants, context
from ansible.errors import AnsibleUndefinedVariable

from ...module_utils.builder.record import ProjectRecord
from ...module_utils.builder.requests import Call, Request
from ...module_utils.errors import CrossfleetError
from ...module_utils.plain import from_plain, to_plain
from ..building import outside_files
from ..building.libraries import PlannedLibrary
from ..building.progress import PLAN, Plan
from ..manifest import Manifest
from ..output import builds, holds
from ..output.builds import Provenance
from ..output.topics import ChosenBuild
from ..schema.variables import READ_BY_EACH_BOARD, BuildVariables
from .base import Action, Arguments
from .vault import native

Reply = TypeVar("Reply")


class BuildAction(Action[Arguments]):
    """A task that needs the builder is delegated to it."""

    @property
    def plan(self) -> Plan:
        return self.record.get(PLAN, self.host)

    def host_variables(self, host: str, names: list[str]) -> dict[str, object]:
        """A host that is no board lacks the boards' own variables. What needs those is left for the boards to read."""
        variables = self.task_vars["hostvars"][host]
        found = {}
        for name in filter(variables.__contains__, names):
            try:
                found[name] = native(variables[name])
            except AnsibleUndefinedVariable as error:
                boards = self.group("boards")
                if host in boards or not boards or name not in READ_BY_EACH_BOARD:
                    raise CrossfleetError(f"{host}: {name}: {error.message}. Define it for this host.") from None
        return found

    def build_variables(self, builder: str, given: Mapping[str, object] | None = None) -> BuildVariables:
        """The play's host only drives the build, so the builder's own variables come first. `given` beats both."""
        found = {**self.host_variables(builder, BuildVariables.names()), **(given or {})}
        boards = native(self.task_vars.get("_crossfleet_boards")) or self.group("boards")
        if "crossfleet_apps" not in found and boards:
            found |= self.host_variables(boards[0], ["crossfleet_apps"])
        for name in BuildVariables.names():
            if name not in found and name in self.task_vars:
                found[name] = native(self._templar.resolve_variable_expression(name))
        return BuildVariables.read(found)

    def files_of_ansible(self) -> list[Path]:
        """The run's inventories and variable files, and its files of passwords."""
        options = context.CLIARGS
        identities = [*options.get("vault_ids", []), *constants.DEFAULT_VAULT_IDENTITY_LIST]
        names = [
            *native(self.task_vars.get("ansible_inventory_sources") or []),
            *(word[1:] for word in options.get("extra_vars", []) if word.startswith("@")),
            *(identity.rpartition("@")[2] for identity in identities),
            *options.get("vault_password_files", []),
            constants.DEFAULT_VAULT_PASSWORD_FILE,
            *(options.get(f"{kind}_password_file") for kind in ("become", "connection")),
            options.get("private_key_file"),
        ]
        return [
            Path(name).expanduser().resolve() for name in names if name and os.path.exists(os.path.expanduser(name))
        ]

    def check_lookups(self, libraries: list[PlannedLibrary], records: Mapping[str, ProjectRecord]) -> None:
        """Raise if one of the user's builds has reached for a file that it was not given."""
        for each in libraries:
            for note in outside_files.require_none(each, records[each.entry].lookups) if each.entry in records else []:
                self.warn(f"{each.name.removesuffix('_app')}: {note}")

    def choose_build(self, latest: Path, manifest: Manifest, provenance: Provenance) -> bool:
        """Keep the build in dist, and make it the one that this run ships. Say whether the output folder changed."""
        holds.hold(latest, manifest.release)
        holds.choose(self.record, manifest.stack, manifest.target, ChosenBuild(manifest.release, provenance.version))
        return builds.keep(latest, manifest.release, provenance)

    def ask(self, request: Request[Reply]) -> Reply:
        return self._answer_here(request) if self._is_the_builder() else self._send_module(request)

    def _is_the_builder(self) -> bool:
        """Whether a module would run on this machine, as this user."""
        return self._connection.transport == "local" and not self._connection.become

    def _answer_here(self, request: Request[Reply]) -> Reply:
        """With a module's folder and environment, and without the second that it takes to pack and start one."""
        with self.task_environment(), contextlib.chdir(self._connection.cwd or "."):
            return request.answer(Call(self.check_mode, self.warn))

    @contextlib.contextmanager
    def task_environment(self) -> Iterator[None]:
        """What the keyword `environment` gives the task is this process's too, within this block."""
        own: dict[str, object] = {}
        self._compute_environment_string(own)
        before = dict(os.environ)
        os.environ.update({name: str(value) for name, value in native(own).items()})
        try:
            yield
        finally:
            os.environ.clear()
            os.environ.update(before)

    def _send_module(self, request: Request[Reply]) -> Reply:
        arguments = {"request": to_plain(request)}
        result = self._execute_module("crossfleet.arm._builder", arguments, task_vars=self.task_vars)
        for note in result.get("notes", []):
            self.warn(note)
        if result.get("failed"):
            raise CrossfleetError(f"{result['msg']}\n{result.get('module_stderr', '')}".strip())
        kind: type[Reply] = typing.get_type_hints(request.answer)["return"]
        return from_plain(kind, native(result["reply"]))

    def builder_scratch(self, name: str) -> Path:
        """A place on the builder that lasts as long as this task."""
        return Path(self._connection._shell.tmpdir or self._make_tmp_path(), name)

    def send(self, path: Path, name: str) -> Path:
        return Path(self._transfer_file(str(path), str(self.builder_scratch(name))))

    def receive(self, remote: Path, path: Path) -> None:
        self._connection.fetch_file(str(remote), str(path))
