"""A planned distribution's place in the output folder."""

from __future__ import annotations

from contextlib import AbstractContextManager
from pathlib import Path

from ....module_utils.errors import CrossfleetError
from ....module_utils.files import file_sha256, locked
from ...manifest import Manifest, read_manifest
from ...output import builds
from ...output.folder import DistributionFiles, OutputFolder
from ..plan import PlannedDistribution


def files_of(output_dir: Path, planned: PlannedDistribution) -> DistributionFiles:
    return DistributionFiles(OutputFolder(output_dir).manifest(planned.stack, planned.target.name))


def existing(output_dir: Path, planned: PlannedDistribution) -> Manifest | None:
    """The manifest in dist, if its build is whole and is the planned one. The caller must hold the folder's lock."""
    files = files_of(output_dir, planned)
    lacks_tests = planned.has_tests and not files.tests.exists()
    if lacks_tests or not files.sbom.exists():
        return None
    manifest = _intact_manifest(files.manifest)
    return manifest if manifest and manifest.inputs == planned.inputs else None


def keep_latest(path: Path) -> None:
    """Add the build in dist, if there is a whole one, to those that are kept. It may have been copied there."""
    if manifest := _intact_manifest(path):
        builds.keep(path, manifest.release)


def lock(output_dir: Path) -> AbstractContextManager[int]:
    """Within this block no other run changes dist, or prunes."""
    return locked(OutputFolder(output_dir).dist_lock)


def _intact_manifest(path: Path) -> Manifest | None:
    try:
        manifest = read_manifest(path)
        return manifest if file_sha256(DistributionFiles(path).archive) == manifest.archive.sha256 else None
    except (CrossfleetError, FileNotFoundError):
        return None
