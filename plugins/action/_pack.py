"""Have the builder pack each distribution or SDK, and bring it to the output folder."""

from __future__ import annotations

import shutil
import tempfile
from pathlib import Path

from ..module_utils import archives
from ..module_utils.builder.assembly import Copy, Layout
from ..module_utils.builder.planned import SYMBOLS, TESTS
from ..module_utils.builder.record import ProjectRecord
from ..module_utils.builder.requests import Pack, ReadRecords
from ..module_utils.errors import some_of
from ..module_utils.files import replacing, value_sha256
from ..module_utils.plain import to_plain
from ..plugin_utils.adapter.base import NoArguments, TaskResult
from ..plugin_utils.adapter.building import BuildAction
from ..plugin_utils.building.packaging import contents, distribution, projects, retention, sbom
from ..plugin_utils.building.plan import Distribution
from ..plugin_utils.building.progress import Plan
from ..plugin_utils.output import builds, holds
from ..plugin_utils.output.history import all_histories

MOST_LISTED = 50


class ActionModule(BuildAction[NoArguments]):
    ARGUMENTS = NoArguments

    def work(self, args: NoArguments) -> TaskResult:
        plan = self.plan
        needed = plan.with_entries(plan.needed)
        supervised = [each.entry for each in needed if each.library.is_supervised]
        records = self.ask(ReadRecords(supervised, plan.builder.cache)) if supervised else {}
        self.check_lookups(needed, records)
        for planned in plan.distributions:
            self._write_distribution(planned, plan, {entry: records[entry] for entry in planned.supervised})
        exported = [self._export_sdk(sdk.layout, plan) for sdk in plan.sdks]
        return {"changed": bool(plan.distributions) or any(exported)}

    def _write_distribution(self, planned: Distribution, plan: Plan, records: dict[str, ProjectRecord]) -> None:
        manifest_path, archive_path, sbom_path = distribution.paths(plan.settings.output_dir, planned)
        layouts = {"archive": planned.layout, **_beside_the_archive(planned)}
        self._pack(layouts, plan)
        packages = contents.shipped_packages(planned, records)
        provenance = plan.provenance[planned.stack]
        with distribution.lock(plan.settings.output_dir):
            distribution.keep_latest(manifest_path)
            with replacing(archive_path) as archive, replacing(sbom_path) as sbom_file:
                self.receive(self.builder_scratch("archive"), archive)
                manifest = distribution.describe(archive, archive_path.name, planned, packages)
                sbom_file.write_text(sbom.render(planned, manifest, packages), encoding="utf-8")
            if planned.app:
                self._receive_the_rest(planned, manifest_path, manifest.release)
            manifest.write(manifest_path)
            self.choose_build(manifest_path, manifest, provenance)
            if records:
                projects.write_records(manifest_path, records)
            _prune(manifest_path, plan)
        for record in records.values():
            self._tell(planned.stack, record, projects.records_path(manifest_path))
        version = f", version {provenance.version}" if provenance.version else ""
        self.show(f"{archive_path}: release {manifest.release}{version}, {manifest.archive.size / 1e6:.1f} MB")

    def _tell(self, stack: str, record: ProjectRecord, path: Path) -> None:
        for note in record.notes:
            self.warn(f"{stack}: {note}")
        if names := record.shipped_by_name:
            rest = f" All are listed in {path}." if len(names) > MOST_LISTED else ""
            listed = some_of(names, MOST_LISTED)
            self.warn(
                f"{stack}: It does not install these, which are shipped since its programs name them: {listed}.{rest}"
            )

    def _pack(self, layouts: dict[str, Layout], plan: Plan) -> None:
        """Each becomes the builder's scratch file of that name."""
        by_path = {str(self.builder_scratch(name)): layout for name, layout in layouts.items()}
        self.ask(Pack(by_path, plan.builder.cache))

    def _receive_the_rest(self, planned: Distribution, manifest_path: Path, release: str) -> None:
        with tempfile.NamedTemporaryFile() as symbols:
            self.receive(self.builder_scratch(SYMBOLS), Path(symbols.name))
            projects.keep_symbols(Path(symbols.name), manifest_path, release)
        manifest_path.with_suffix(builds.TESTS).unlink(missing_ok=True)
        if planned.has_tests:
            with replacing(manifest_path.with_suffix(builds.TESTS)) as tests:
                self.receive(self.builder_scratch(TESTS), tests)

    def _export_sdk(self, layout: Layout, plan: Plan) -> bool:
        """Say whether it had changed."""
        folder = plan.settings.output_dir / "sdk" / layout.folder
        stamp = folder / ".inputs"
        inputs = value_sha256(to_plain(layout))
        if stamp.exists() and stamp.read_text() == inputs:
            return False
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".") as name:
            scratch = Path(name)
            self._pack({"archive": layout}, plan)
            self.receive(self.builder_scratch("archive"), scratch / "archive")
            archives.unpack(scratch / "archive", scratch, "The SDK")
            shutil.rmtree(folder, ignore_errors=True)
            (scratch / folder.name).rename(folder)
        stamp.write_text(inputs)
        self.show(f"  {folder}")
        return True


def _beside_the_archive(planned: Distribution) -> dict[str, Layout]:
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
