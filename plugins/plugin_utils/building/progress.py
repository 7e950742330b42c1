"""The values that pass from one step of a build to the next."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path

from ...module_utils.builder.facts import Builder
from ...module_utils.builder.farm import Worker
from ...module_utils.builder.requests import Sharing
from ...module_utils.origins.fetcher import Fetcher
from ...module_utils.toolchain.target import Target
from ..output.builds import Provenance
from .libraries import PlannedLibrary
from .plan import PlannedDistribution, Sdk
from .tunnels import Tunnel


class Goal(StrEnum):
    DISTRIBUTIONS = "distributions"
    SDKS = "sdks"
    LIBRARY = "library"


@dataclass(frozen=True)
class Want:
    name: str  # of a stack, an app or a library
    target: str


@dataclass(frozen=True)
class BuildSettings:
    """The variables that the steps after the plan need."""

    output_dir: Path
    jobs: int
    fetcher: Fetcher
    offline_dir: str
    sharing: Sharing
    shares_own: bool
    farm_port: int
    keep_builds: int = 10


@dataclass(frozen=True)
class Plan:
    settings: BuildSettings
    builder: Builder
    targets: list[Target]
    libraries: list[PlannedLibrary]  # all, in build order
    needed: list[str]  # the entries of those that must be in the store for what is left to do
    distributions: list[PlannedDistribution]  # that do not exist yet
    sdks: list[Sdk]
    provenance: dict[str, Provenance] = field(default_factory=dict)  # by the distribution's name
    pins: list[str] = field(default_factory=list)  # the names by which boards ask for builds
    choices: dict[str, object] = field(default_factory=dict)  # what is locked, by its file in an offline folder

    def with_entries(self, entries: list[str]) -> list[PlannedLibrary]:
        return [library for library in self.libraries if library.entry in entries]


@dataclass(frozen=True)
class FarmWorker:
    daemon: Worker
    tunnels: list[Tunnel] = field(default_factory=list)  # each leads to the one before
    is_left_out: bool = False

    @property
    def reached(self) -> Worker:
        """The worker as the builder reaches it: at the port where the last tunnel is entered."""
        return replace(self.daemon, port=self.tunnels[-1].port) if self.tunnels else self.daemon
