"""What is done with a distribution once it exists, whether this run or an earlier one has built it."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from ....module_utils.builder.record import ProjectRecord
from ...building import outside_files
from ...building.libraries import PlannedLibrary
from ...manifest import Manifest
from ...output import builds, holds
from ...output.builds import Provenance
from ...output.chosen import Choices, ChosenBuild
from ...output.folder import OutputFolder
from ..task import Task


def check_lookups(task: Task, libraries: list[PlannedLibrary], records: Mapping[str, ProjectRecord]) -> None:
    """Raise if one of the user's builds has reached for a file that it was not given."""
    for each in libraries:
        if each.entry in records:
            for note in outside_files.require_none(each, records[each.entry].lookups):
                task.warn(f"{each.name.removesuffix('_app')}: {note}")


def choose(task: Task, latest: Path, manifest: Manifest, provenance: Provenance) -> bool:
    """Keep the build in dist, and make it the one that this run ships. Say whether the output folder changed."""
    holds.hold(latest, manifest.release)
    choices = Choices(task.record, OutputFolder.containing(latest).path)
    choices.choose(manifest.stack, manifest.target, ChosenBuild(manifest.release, provenance.version))
    return builds.keep(latest, manifest.release, provenance)
