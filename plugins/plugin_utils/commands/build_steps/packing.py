"""Having the builder pack each distribution or SDK, and bringing it to the output folder."""

from __future__ import annotations

import shutil
import tempfile
from pathlib import Path

from ....module_utils import archives
from ....module_utils.app_format import TESTS
from ....module_utils.builder.assembly import Copy, Layout
from ....module_utils.builder.planned import SYMBOLS
from ....module_utils.builder.record import ProjectRecord
from ....module_utils.builder.requests import Pack, ReadRecords
from ....module_utils.errors import some_of
from ....module_utils.files import replacing, value_sha256
from ....module_utils.plain import to_plain
from ...building.packaging import contents, distribution, projects, retention
from ...building.plan import PlannedDistribution
from ...building.progress import Plan
from ...output import builds, holds
from ...output.chosen import Choices, ChosenBuild
from ...output.folder import DistributionFiles, OutputFolder
from ...output.history import all_histories
from ..task import Task
from . import built

MOST_LISTED = 50
_ARCHIVE = "archive"  # the name of a scratch file on the builder


def pack(task: Task, plan: Plan) -> bool:
    """Say whether the output folder has changed or, in check mode, would."""
    if task.check_mode:
        return _tell_what_would_be_packed(task, plan)
    needed = plan.with_entries(plan.needed)
    supervised = [each.entry for each in needed if each.library.is_supervised]
    records = task.connection.ask(ReadRecords(supervised, plan.builder.cache)) if supervised else {}
    built.check_lookups(task, needed, records)
    for planned in plan.distributions:
        _write_distribution(task, planned, plan, {entry: records[entry] for entry in planned.supervised})
    exported = [_export_sdk(task, sdk.layout, plan) for sdk in plan.sdks]
    return bool(plan.distributions) or any(exported)


def _tell_what_would_be_packed(task: Task, plan: Plan) -> bool:
    choices = Choices(task.record, plan.settings.output_dir)
    for each in plan.distributions:
        choices.choose(each.stack, each.target.name, ChosenBuild("", plan.provenance[each.name].version))
    if plan.distributions:
        task.show(f"Would pack: {', '.join(each.name for each in plan.distributions)}")
    return bool(plan.distributions)


def _write_distribution(
    task: Task, planned: PlannedDistribution, plan: Plan, records: dict[str, ProjectRecord]
) -> None:
    from ...building.packaging import description, sbom  # slow to load, and a run with no change packs nothing

    files = distribution.files_of(plan.settings.output_dir, planned)
    _pack_on_builder(task, {_ARCHIVE: planned.layout, **_beside_the_archive(planned)}, plan)
    packages = contents.shipped_packages(planned, records)
    dependencies = [each for record in records.values() for each in record.dependencies]
    family = projects.family_of(planned.stack, records)
    provenance = plan.provenance[planned.name]
    with distribution.lock(plan.settings.output_dir):
        distribution.keep_latest(files.manifest)
        with replacing(files.archive) as archive, replacing(files.sbom) as sbom_file:
            task.connection.receive(_ARCHIVE, archive)
            manifest = description.describe(archive, files.archive.name, planned, packages, family)
            sbom_file.write_text(sbom.render(planned, manifest, packages, dependencies), encoding="utf-8")
        if planned.app:
            _receive_symbols_and_tests(task, planned, files, manifest.release)
        manifest.write(files.manifest)
        built.choose(task, files.manifest, manifest, provenance)
        if records:
            projects.write_records(files.manifest, records)
        _prune(files.manifest, plan)
    for record in records.values():
        _warn_of_notes(task, planned.stack, record, files.project_records)
    version = f", version {provenance.version}" if provenance.version else ""
    task.show(f"{files.archive}: release {manifest.release}{version}, {manifest.archive.size / 1e6:.1f} MB")


def _warn_of_notes(task: Task, stack: str, record: ProjectRecord, path: Path) -> None:
    for note in record.notes:
        task.warn(f"{stack}: {note}")
    if names := record.shipped_by_name:
        rest = f" All are listed in {path}." if len(names) > MOST_LISTED else ""
        listed = some_of(names, MOST_LISTED)
        task.warn(
            f"{stack}: It does not install these, which are shipped since its programs name them: {listed}.{rest}"
        )


def _pack_on_builder(task: Task, layouts: dict[str, Layout], plan: Plan) -> None:
    """Each layout becomes the builder's scratch file of its name."""
    by_path = {str(task.connection.scratch(name)): layout for name, layout in layouts.items()}
    task.connection.ask(Pack(by_path, plan.builder.cache))


def _receive_symbols_and_tests(
    task: Task, planned: PlannedDistribution, files: DistributionFiles, release: str
) -> None:
    with tempfile.NamedTemporaryFile() as symbols:
        task.connection.receive(SYMBOLS, Path(symbols.name))
        projects.keep_symbols(Path(symbols.name), files.manifest, release)
    files.tests.unlink(missing_ok=True)
    if planned.has_tests:
        with replacing(files.tests) as tests:
            task.connection.receive(TESTS, tests)


def _export_sdk(task: Task, layout: Layout, plan: Plan) -> bool:
    """Unpack an SDK in the output folder, unless it is there already. Say whether it had changed."""
    folder = OutputFolder(plan.settings.output_dir).sdk(layout.folder)
    stamp = folder / ".inputs"
    inputs = value_sha256(to_plain(layout))
    if stamp.exists() and stamp.read_text() == inputs:
        return False
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".") as name:
        scratch = Path(name)
        _pack_on_builder(task, {_ARCHIVE: layout}, plan)
        task.connection.receive(_ARCHIVE, scratch / _ARCHIVE)
        archives.unpack(scratch / _ARCHIVE, scratch, "The SDK")
        shutil.rmtree(folder, ignore_errors=True)
        (scratch / folder.name).rename(folder)
    stamp.write_text(inputs)
    task.show(f"  {folder}")
    return True


def _beside_the_archive(planned: PlannedDistribution) -> dict[str, Layout]:
    if not planned.app:
        return {}
    names = [SYMBOLS, TESTS] if planned.has_tests else [SYMBOLS]
    return {name: Layout(".", [Copy(planned.app.entry, name)], {}) for name in names}


def _prune(latest: Path, plan: Plan) -> None:
    kept = builds.kept_builds(latest)
    if len(kept) > plan.settings.keep_builds:
        histories = all_histories(plan.settings.output_dir)
        spared = [*plan.pins, *holds.held_releases(latest)]
        for build in retention.surplus(kept, plan.settings.keep_builds, spared, histories):
            builds.discard(build)
