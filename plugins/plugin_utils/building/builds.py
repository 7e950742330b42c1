"""How a library is built, whether it comes from a recipe, an app, a stack's SDK or the user's models."""

from __future__ import annotations

import dataclasses
from dataclasses import dataclass, field
from pathlib import Path

from ...module_utils.builder import planned
from ...module_utils.builder.systems.table import SYSTEMS
from ...module_utils.origins.kinds import AnyOrigin
from ..schema import COLLECTION, recipes, sources
from ..schema.build_options import model_of
from .python_projects import PythonProject
from .rust_and_go_projects import GoProject, RustProject

# The scripts and other files of the builds that have no role.
RECIPES = COLLECTION / "recipes"
SUPPORT = RECIPES / "project/files"  # for the builds that are the user's


@dataclass(frozen=True)
class Bundle:
    """What a build takes from the controller."""

    recipe: Path | None = None  # the folder of its scripts
    source: Path | None = None  # a folder or a tar file
    patches: tuple[Path, ...] = ()
    files: tuple[Path, ...] = ()  # to ship as they are
    support: Path | None = None  # our own files, if the build is the user's
    # The rest is for an app.
    inputs: tuple[Path, ...] = ()  # beside its source: the typed ones, and then those that links lead to
    typed_inputs: tuple[str, ...] = ()
    top: Path | None = None  # the lowest folder that holds the source, the inputs and their repositories
    skip: tuple[Path, ...] = ()
    is_checkout: bool = False  # whether the source was cloned, so that its links are a stranger's

    @property
    def is_project(self) -> bool:
        return self.top is not None


@dataclass(frozen=True)
class SourceDefinition:
    version: str = ""
    license: str = ""
    license_files: list[str] = field(default_factory=list)
    origins: list[AnyOrigin] = field(default_factory=list)
    bundle: Bundle = Bundle()
    is_own: bool = True  # whether it may hold something of the user's
    purl: str = ""
    cpe: str = ""

    def overridden(self, override: sources.SourceOverride) -> SourceDefinition:
        bundle = dataclasses.replace(self.bundle, patches=tuple(override.patches))
        if not (override.path or override.origins):
            return dataclasses.replace(self, bundle=bundle, is_own=self.is_own or bool(override.patches))
        origins = [written.origin() for written in override.origins]
        is_new = bool(override.path) or not _pins(origins) <= _pins(self.origins)
        return dataclasses.replace(
            self,
            version=_version(override),
            origins=origins,
            bundle=dataclasses.replace(bundle, source=override.path),
            is_own=self.is_own or is_new or bool(override.patches),
        )


@dataclass(frozen=True)
class Languages:
    """What an app's project needs beside C and C++."""

    python: PythonProject | None = None
    rust: RustProject | None = None
    go: GoProject | None = None
    other_systems: list[str] = field(default_factory=list)  # whose files it has too, and which the user may have meant


@dataclass(frozen=True)
class BuildDefinition:
    """The fields that have no comment are those of a recipe."""

    steps: list[planned.Step]
    files: Path | None = None
    source: SourceDefinition = field(default_factory=lambda: SourceDefinition(is_own=False))
    source_of: str = ""  # the library whose source it shares
    exclude: list[str] = field(default_factory=list)
    needs: list[str] = field(default_factory=list)
    searched: list[str] = field(default_factory=list)  # the needs that it finds, with theirs, as if they were installed
    host: bool = False
    disk_mb: int = 200
    options: dict[str, recipes.Option] = field(default_factory=dict)
    settings: dict[str, str] = field(default_factory=dict)
    lacks: dict[str, str] = field(default_factory=dict)
    needs_one_of: list[str] = field(default_factory=list)
    needs_option: dict[str, str] = field(default_factory=dict)
    otherwise: str = ""
    fallback: str = ""
    builder_packages: list[str] = field(default_factory=list)
    from_source: str = ""
    is_own: bool = False  # whether the user wrote it. Then it is not shared, and is tuned only if it asks
    is_supervised: bool = False  # whether its commands are the user's
    left_out: list[str] = field(default_factory=list)  # of an app's files, as ignored by git or made by a tool
    languages: Languages = field(default_factory=Languages)
    lock_section: str = ""  # of its Debian packages, if they are not the app's own

    @property
    def project_step(self) -> planned.ProjectStep:
        """Only an app's build has one."""
        [step] = [step for step in self.steps if isinstance(step, planned.ProjectStep)]
        return step

    @property
    def has_batches(self) -> bool:
        return any(
            isinstance(step, (planned.CMakeStep, planned.SConsStep)) and step.batching.rules for step in self.steps
        )


def of_built_in(recipe: recipes.Recipe) -> BuildDefinition:
    steps = recipe.steps_or_default
    build = BuildDefinition(
        steps=[_step(step) for step in steps],
        files=recipe.files,
        exclude=recipe.exclude,
        needs=recipe.needs,
        host=recipe.host,
        disk_mb=recipe.disk_mb,
        options=recipe.options,
        settings=recipe.settings,
        lacks=recipe.lacks,
        needs_one_of=recipe.needs_one_of,
        needs_option=recipe.needs_option,
        otherwise=recipe.otherwise,
        fallback=recipe.fallback,
        builder_packages=[*recipe.builder_packages, *(name for step in steps for name in _packages(step))],
        from_source=recipe.from_source,
        is_supervised=any(step.system for step in steps),
    )
    if isinstance(recipe.source, str):
        return dataclasses.replace(build, source_of=recipe.source)
    return dataclasses.replace(build, source=_source(recipe.source)) if recipe.source else build


def of_users(recipe: recipes.Recipe) -> BuildDefinition:
    """A user's recipe gets a step that makes its files movable, and is told where the libraries that it needs lie.

    Our own recipes see to both themselves.
    """
    build = of_built_in(recipe)
    return dataclasses.replace(
        build,
        steps=[*build.steps, planned.RelocateStep()],
        source=dataclasses.replace(build.source, is_own=True),
        searched=build.needs,
        is_own=True,
        is_supervised=True,
    )


def _source(written: sources.Source) -> SourceDefinition:
    return SourceDefinition(
        version=_version(written),
        license=written.license,
        license_files=written.license_files,
        origins=[origin.origin() for origin in written.origins],
        bundle=Bundle(source=written.path, patches=tuple(written.patches)),
        is_own=False,
        purl=written.purl,
        cpe=written.cpe,
    )


def _version(written: sources.Source | sources.SourceOverride) -> str:
    return written.version or ("local" if written.path else "custom")


def _pins(origins: list[AnyOrigin]) -> set[str]:
    return {pin for origin in origins for pin in origin.pins()}


def _packages(step: recipes.Step) -> list[str]:
    if not step.system:
        return []
    return [*SYSTEMS[step.system].builder_packages, *(["qemu-user"] if _imitates_board(step) else [])]


def _imitates_board(step: recipes.Step) -> bool:
    return bool(step.system_settings.imitate_board) and SYSTEMS[step.system].can_imitate_board


def _step(step: recipes.Step) -> planned.Step:
    if step.system:
        arguments = SYSTEMS[step.system].arguments(step.system_settings.options, "$PREFIX")
        model = model_of(step.system_settings.imitate_board)
        return planned.SystemStep(step.system, arguments, step.system_settings.targets, _imitates_board(step), model)
    if step.cmake:
        cmake = step.cmake
        rules = [planned.BatchRule(rule.size, rule.folders, rule.targets) for rule in cmake.batches]
        batching = planned.Batching(rules, cmake.alone, cmake.after_each, cmake.shared, cmake.renamed)
        return planned.CMakeStep(cmake.source, cmake.options, cmake.targets, cmake.install, batching)
    if step.scons:
        rules = [planned.BatchRule(rule.size, rule.folders) for rule in step.scons.batches]
        return planned.SConsStep(step.scons.script, planned.Batching(rules, step.scons.alone))
    return planned.RunStep(step.run) if step.run else planned.ScriptStep(step.script)
