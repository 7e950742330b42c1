"""Refuse a bad inventory before anything is started, built or sent."""

from __future__ import annotations

import gc
from pathlib import Path
from typing import Literal

from ..module_utils.errors import CrossfleetError
from ..plugin_utils import inventory
from ..plugin_utils.adapter.base import TaskResult
from ..plugin_utils.adapter.refusal import StartAction, StartArguments
from ..plugin_utils.adapter.vaulted_options import refuse_vaulted_options
from ..plugin_utils.building import built_in
from ..plugin_utils.doctor.controller import lacking_libraries
from ..plugin_utils.fleet.rollout import read_policy
from ..plugin_utils.schema.base import Field
from ..plugin_utils.schema.variables import BuildVariables, RolloutVariables

# Ansible forks for each task. What is done here, as the plugin is loaded, is done once for all of them.
built_in.catalog()
BuildVariables.read({})
gc.freeze()  # or each worker's collector would copy every page of its parent


class Arguments(StartArguments):
    needs: Literal["boards", "emulated", "target", "nothing"]
    builds: bool = False  # whether the playbook does
    required: dict[str, str] = Field({})  # the variables that the playbook cannot do without, each with an example


class ActionModule(StartAction[Arguments]):
    ARGUMENTS = Arguments

    def work(self, args: Arguments) -> TaskResult:
        if remedy := lacking_libraries():
            raise CrossfleetError(remedy)
        _require_a_limit_with_boards(str(self.task_vars.get("ansible_limit", "")))
        with self.refusing("inventory", args):
            return self._check(args)

    def _check(self, args: Arguments) -> TaskResult:
        boards, others = self.inventory_variables(args.boards)
        faults = inventory.faults(boards | others, built_in.catalog())
        if faults:
            raise CrossfleetError("\n".join(faults))
        has_target = args.needs == "target" and "crossfleet_target" in others["localhost"]
        if not (boards or has_target or args.needs == "nothing"):
            raise CrossfleetError(inventory.NO_BOARDS)
        if args.needs == "emulated" and boards.keys().isdisjoint(self.group("emulated")):
            raise CrossfleetError("No board of this run is in the group `emulated`. Check -i and --limit.")
        for variable, example in args.required.items():
            if not all(values.get(variable) for values in boards.values()):
                raise CrossfleetError(f"This playbook needs {variable}, as in: -e {variable}={example}")
        if args.builds:
            refuse_vaulted_options(self._templar, [*args.boards[:1], *others])
        run_wide = inventory.run_wide(boards, others)
        if boards:
            # The rollout reads these again, but only after the build.
            read_policy(RolloutVariables.read(run_wide), len(boards), self.group("boards"))
        return {"run_wide": list(run_wide)}  # only the names, since Ansible can show a result


def _require_a_limit_with_boards(limit: str) -> None:
    path = Path(limit.removeprefix("@"))
    if limit.startswith("@") and path.is_file() and not path.read_bytes().strip():
        raise CrossfleetError(f"{path} names no board, so there is nothing to retry. Ansible would take it for all.")
