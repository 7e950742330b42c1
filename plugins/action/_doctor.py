"""List all that is wrong with the controller, the inventory, the builder and the boards. It changes nothing."""

from __future__ import annotations

import contextlib
from pathlib import Path

from ansible.errors import AnsibleError

from ..module_utils.builder.requests import Describe, ExamineBuilder, TryImitating
from ..module_utils.errors import CrossfleetError
from ..plugin_utils import inventory
from ..plugin_utils.adapter.base import TaskResult
from ..plugin_utils.adapter.refusal import StartAction, StartArguments
from ..plugin_utils.adapter.vaulted_options import refuse_vaulted_options
from ..plugin_utils.building import built_in, users
from ..plugin_utils.building.catalog import Catalog
from ..plugin_utils.doctor import boards, builder, controller
from ..plugin_utils.doctor.findings import Finding, listing
from ..plugin_utils.fleet.profile import PROFILE, Profile
from ..plugin_utils.fleet.rollout import read_policy
from ..plugin_utils.output.console import SUMMED_UP
from ..plugin_utils.report.text import plural
from ..plugin_utils.schema.variables import BuildVariables, RolloutVariables


class Arguments(StartArguments):
    builder: str


class ActionModule(StartAction[Arguments]):
    _requires_connection = True
    ARGUMENTS = Arguments

    def work(self, args: Arguments) -> TaskResult:
        variables, catalog = self._sound_variables(args.builder)
        output_dir = Path(variables.output_dir).expanduser().resolve()
        of_inventory = list(map(self.hidden, self._inventory_faults(args)))
        found = {"controller": controller.examine(output_dir), "inventory": list(map(Finding, of_inventory))}
        profiles = [profile for name in args.boards if (profile := self.record.find(PROFILE, name))]
        found[f"builder {args.builder}"] = self._examine_builder(variables, catalog, profiles, output_dir)
        for name in args.boards:
            found[f"board {name}"] = boards.examine(self.record, name, variables, catalog, output_dir, of_inventory)

        self.show(f"\n{self.hidden(listing(found))}\n\n")
        count = sum(each.is_fault for own in found.values() for each in own)
        headline = f"Found {plural(count, 'problem')}." if count else "Found no problem."
        self.show(headline, "red" if count else "green")
        return {"failed": bool(count), "msg": headline, SUMMED_UP: True}

    def _sound_variables(self, builder_name: str) -> tuple[BuildVariables, Catalog]:
        """A wrong variable is listed with the inventory. Its default stands in, so that the rest can be examined."""
        sound: dict[str, object] = {}
        for host in (*self.group("boards")[:1], builder_name):
            for name in BuildVariables.names():
                with contextlib.suppress(CrossfleetError):
                    given = self.host_variables(host, [name])
                    BuildVariables.read(given)
                    sound |= given
        variables = BuildVariables.read(sound)
        try:
            return variables, users.extended(built_in.catalog(), variables)
        except CrossfleetError:
            return variables, built_in.catalog()

    def _inventory_faults(self, args: Arguments) -> list[str]:
        try:
            on_boards, others = self.inventory_variables(args.boards)
            if faults := inventory.faults(on_boards | others, built_in.catalog()):
                return faults
            if not on_boards:
                return [inventory.NO_BOARDS]
            refuse_vaulted_options(self._templar, [*args.boards[:1], *others])
            rollout = RolloutVariables.read(inventory.run_wide(on_boards, others))
            read_policy(rollout, len(on_boards), self.group("boards"))
        except CrossfleetError as error:
            return [str(error)]
        return []

    def _examine_builder(
        self, variables: BuildVariables, catalog: Catalog, profiles: list[Profile], output_dir: Path
    ) -> list[Finding]:
        packages = builder.packages(profiles, variables, catalog, output_dir)
        try:
            described = self.ask(Describe(variables.cache_dir, packages))
            imitated = builder.imitated_targets(profiles, variables, catalog, output_dir)
            obstacle = self.ask(TryImitating(described.cache, imitated)) if imitated else None
            return builder.examine(described, self.ask(ExamineBuilder(described.cache)), obstacle)
        except (AnsibleError, CrossfleetError, OSError) as error:
            return [Finding.of(f"It cannot be asked: {error}")]
