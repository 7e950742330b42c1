"""What a build is asked for."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

from ...building import built_in, users
from ...building.catalog import Catalog
from ...building.progress import Goal, Want
from ...schema.apps import App
from ...schema.variables import BuildVariables


@dataclass(frozen=True)
class BuildJob:
    goal: Goal
    wants: list[Want]
    variables: BuildVariables
    output_dir: Path
    pins: list[str] = field(default_factory=list)  # the names by which boards ask for builds, which must be kept
    is_for_every_board: bool = False  # of the inventory
    pythons: dict[tuple[str, str], list[str]] = field(default_factory=dict)  # the boards' own, by stack and target

    @property
    def catalog(self) -> Catalog:
        """The collection's recipes, stacks and targets, and the user's own. It lacks the apps."""
        return users.extended(built_in.catalog(), self.variables)

    @property
    def targets(self) -> list[str]:
        return sorted({want.target for want in self.wants})

    @property
    def apps(self) -> dict[str, App]:
        """The apps that are wanted."""
        if self.goal == Goal.LIBRARY:
            return {}
        return {want.name: self.variables.apps[want.name] for want in self.wants if want.name in self.variables.apps}

    def require_known_names(self) -> None:
        catalog, names = self.catalog, [want.name for want in self.wants]
        if self.goal == Goal.LIBRARY:
            users.require("The role's library", "library", names, catalog.builds)
        else:
            users.require("crossfleet_stacks", "stack", names, [*catalog.stacks, *self.variables.apps])
        users.require("crossfleet_target", "target", self.targets, catalog.targets)
