"""What can be built: stacks, libraries and targets."""

from __future__ import annotations

import graphlib
from dataclasses import dataclass, field

from ...module_utils.errors import CrossfleetError
from ...module_utils.toolchain.target import Target
from .builds import BuildDefinition
from .stacks import StackDefinition


@dataclass(frozen=True)
class Catalog:
    stacks: dict[str, StackDefinition]
    builds: dict[str, BuildDefinition]
    targets: dict[str, Target]
    by_target: dict[str, dict[str, BuildDefinition]] = field(default_factory=dict)  # these add to `builds`, or replace

    def in_build_order(self, names: list[str]) -> list[str]:
        """The named libraries and all that they need, each after what it needs."""
        needs: dict[str, list[str]] = {}
        waiting = list(names)
        for name in waiting:
            needs[name] = self.builds[name].needs
            waiting += [needed for needed in needs[name] if needed not in waiting]
        try:
            return list(graphlib.TopologicalSorter(needs).static_order())
        except graphlib.CycleError as error:
            circle = " needs ".join(reversed(error.args[1]))
            raise CrossfleetError(f"crossfleet_libraries: {circle}. Take one of them out of its needs.") from None
