"""The part of the plan that gives apps their Python, Rust and Go: each toolchain, and each dependency."""

from __future__ import annotations

import dataclasses
import re
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from packaging.specifiers import InvalidSpecifier, SpecifierSet

from ....module_utils.app_format import PYTHON_SUITES
from ....module_utils.builder.python.resolution import Resolution
from ....module_utils.builder.python.resolver import Question
from ....module_utils.builder.requests import FindToolchain, ReadResolution, ResolvePython
from ....module_utils.errors import CrossfleetError, some_of
from ....module_utils.files import value_sha256
from ....module_utils.languages import GO, RUST
from ....module_utils.origins.debian_libraries import DebianLibraries
from ....module_utils.origins.python import Supply
from ....module_utils.toolchain.target import Target
from ...building import app_stacks, bundles, language_builds, origins, python_builds
from ...building.builds import SUPPORT, BuildDefinition
from ...building.catalog import Catalog
from ...building.language_builds import Additions
from ...building.package_locks import LockFile
from ...building.progress import Plan
from ...building.python_projects import PythonProject
from ..task import Task
from .job import BuildJob


@dataclass
class LanguagePlanner:
    task: Task
    job: BuildJob
    plan: Plan  # which has only the builder and the settings so far
    lock_file: LockFile
    resolutions: dict[str, Resolution] = field(default_factory=dict)  # by their files in an offline folder

    def extended(self, catalog: Catalog) -> Catalog:
        by_target: dict[str, dict[str, BuildDefinition]] = {}
        for want in self.job.wants:
            if want.name in self.job.apps:
                try:
                    builds = self._builds(want.name, catalog.builds[f"{want.name}_app"], catalog.targets[want.target])
                except CrossfleetError as error:
                    raise CrossfleetError(f"crossfleet_apps.{want.name}: {str(error).rstrip('.')}.") from None
                by_target.setdefault(want.target, {}).update(builds)
        return dataclasses.replace(catalog, by_target=by_target)

    def _builds(self, name: str, build: BuildDefinition, target: Target) -> dict[str, BuildDefinition]:
        languages, builder, additions = build.languages, self.plan.builder, Additions()
        if languages.python:
            suite = self._python_suite(name, target)
            resolution = self._resolution(name, build, languages.python, target, suite)
            app, indexes = self.job.apps[name], languages.python.wish.indexes
            python = python_builds.PythonApp(name, app, build, target, suite, resolution, indexes)
            build = python_builds.add(additions, python, builder.toolchains[target.name], builder.architecture)
        if languages.rust:
            channel = languages.rust.channel
            version = self.task.connection.ask(FindToolchain(RUST, target, channel))
            if channel and channel.partition("-")[0] not in version:
                self.task.warn(
                    f"{name} pins Rust {channel}, which the builder lacks for {target.name}, and is built with "
                    f"{version or 'that of Debian'}. To have its own, install it and the target with rustup."
                )
            language_builds.add_rust(additions, name, languages.rust, target, version, builder.architecture)
        if languages.go:
            version = self.task.connection.ask(FindToolchain(GO, target))
            serves = [int(number) for number in re.findall(r"\d+", version)] >= languages.go.least_version
            language_builds.add_go(additions, name, languages.go, version if serves else "", builder.architecture)
        return {**additions.builds, f"{name}_app": additions.added_to(build)}

    def _python_suite(self, name: str, target: Target) -> str:
        """With the board's Python it is that of most boards or, with none at hand, the one that is locked."""
        app = self.job.apps[name]
        found = [app.suite or ""]
        if app.board_python:
            versions = Counter(self.job.pythons.get((name, target.name), []))
            found += [PYTHON_SUITES.get(version, "") for version, _ in versions.most_common()]
            found += self.lock_file.python_suites(name, target.architecture)
        return next(filter(None, found), "") or origins.usual_suite(target, self.plan.builder.toolchains[target.name])

    def _resolution(
        self, name: str, build: BuildDefinition, project: PythonProject, target: Target, suite: str
    ) -> Resolution:
        wanted = app_stacks.wanted_packages(self.job.apps[name])
        debian = dataclasses.replace(wanted, suite=suite, architecture=target.architecture)
        asked, resolution = self.lock_file.find_python(name, debian)
        file_name = f"{value_sha256([project.digest, suite, target.architecture])[:40]}.python.json"
        update, settings = self.job.variables.update_packages, self.plan.settings
        if update or asked != project.digest or resolution.builder not in ("", self.plan.builder.architecture):
            if self.task.check_mode:
                self.task.show(f"Would lock the requirements of {name} in {self.lock_file.path}")
                return resolution
            if settings.offline_dir:
                resolution = self.task.connection.ask(ReadResolution(settings.offline_dir, file_name))
            else:
                self.task.show(f"Resolving the requirements of {name} for {target.name}")
                resolution = self._resolve(build, project, target, debian, Resolution() if update else resolution)
            self._tell(name, target, resolution)
            self.lock_file.lock_python(name, debian, project.digest, resolution)
        _require_python(project.requires_python, resolution.python, suite)
        self.resolutions[file_name] = resolution
        return resolution

    def _resolve(
        self,
        build: BuildDefinition,
        project: PythonProject,
        target: Target,
        debian: DebianLibraries,
        earlier: Resolution,
    ) -> Resolution:
        inputs = build.project_step.inputs
        tools = python_builds.builders_python(debian.suite, self.plan.builder.architecture)
        bundle = dataclasses.replace(build.source.bundle, support=SUPPORT, files=())
        with tempfile.TemporaryDirectory() as scratch:
            sent = self.task.connection.send(bundles.pack_project(bundle, inputs, Path(scratch)), "project")
        question = Question(project.wish, target, tools, debian, inputs, earlier)
        return self.task.connection.ask(ResolvePython(question, sent, self.plan.settings.fetcher))

    def _tell(self, name: str, target: Target, resolution: Resolution) -> None:
        titles = {Supply.DEBIAN: "from Debian", Supply.SOURCE: "from source", Supply.BOARD: "from the board"}
        for supply, title in titles.items():
            if pins := [each.pin for each in resolution.release if each.supply == supply and each.version]:
                self.task.show(f"  {name} for {target.name} takes {title}: {some_of(pins)}")


def _require_python(specifier: str, version: str, suite: str) -> None:
    try:
        fits = SpecifierSet(specifier).contains(version)
    except InvalidSpecifier:
        raise CrossfleetError(f"its requires-python, {specifier}, is no range of versions") from None
    if not fits:
        others = ", ".join(f"{each} has {python}" for python, each in PYTHON_SUITES.items() if each != suite)
        raise CrossfleetError(
            f"it requires Python {specifier}, and Debian {suite} has {version}. Widen its requires-python, "
            f"or set the app's suite: {others}"
        )
