"""Planning the libraries for one target. It reads no file and asks no host."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass, field

from ...module_utils.builder.facts import Builder
from ...module_utils.builder.planned import Library
from ...module_utils.errors import CrossfleetError
from ...module_utils.origins.debian import DebianPackages
from ...module_utils.origins.debian_libraries import LockedPackages
from ...module_utils.toolchain.target import Target
from ..schema.sources import SourceOverride
from . import keys, options, origins, runtime, sdks
from .builds import SUPPORT, BuildDefinition, Bundle
from .catalog import Catalog


@dataclass(frozen=True)
class Inputs:
    catalog: Catalog
    sources: Mapping[str, SourceOverride]
    options: Mapping[str, options.Given]
    tuning: bool
    builder: Builder
    digests: Mapping[Bundle, str]  # of each that `bundles` names
    locked: Mapping[tuple[str, str], LockedPackages] = field(default_factory=dict)  # by library and target


@dataclass(frozen=True)
class PlannedLibrary:
    """A library, and what only the controller needs to know of it."""

    library: Library
    bundle: Bundle
    license: str
    leaves_out: list[str]  # what its options would give a stack's programs to link, but are off
    is_own: bool  # whether it may hold something of the user's, and so stays out of a shared store
    purl: str = ""  # its package URL, from its recipe
    cpe: str = ""  # its name in the database of vulnerabilities, from its recipe
    left_out: list[str] = field(default_factory=list)  # of an app's files, as ignored by git or made by a tool
    other_systems: list[str] = field(default_factory=list)  # that might build an app's project too

    @property
    def name(self) -> str:
        return self.library.name

    @property
    def entry(self) -> str:
        return self.library.entry

    @property
    def public_name(self) -> str:
        """The library's name in a release's licences and in its bill of materials."""
        return self.name.removesuffix("_classic")


def bundles(catalog: Catalog, sources: Mapping[str, SourceOverride], names: list[str], target: Target) -> list[Bundle]:
    """The bundles whose digests `plan` needs."""
    catalog = for_target(catalog, sources, target)
    return [_bundle(_resolved(catalog, sources, name, target)) for name in catalog.in_build_order(names)]


def plan(inputs: Inputs, names: list[str], target: Target) -> dict[str, PlannedLibrary]:
    """Plan the named libraries and all that they need, in build order."""
    inputs = dataclasses.replace(inputs, catalog=for_target(inputs.catalog, inputs.sources, target))
    planned: dict[str, PlannedLibrary] = {}
    for name in inputs.catalog.in_build_order(names):
        planned[name] = _plan_one(inputs, name, target, planned)
    return planned


def for_target(catalog: Catalog, sources: Mapping[str, SourceOverride], target: Target) -> Catalog:
    """The catalog in which a library with no origin for the target, and no source from the user, is its fallback."""
    builds = catalog.builds | catalog.by_target.get(target.name, {})
    for name, build in catalog.builds.items():
        fits = any(origins.architecture_of(each) in (None, target.architecture) for each in build.source.origins)
        if build.fallback and not fits and not _override(sources, name, target):
            builds[name] = builds[build.fallback]
            if sdk := builds.get(sdks.library_name(name)):
                version = _resolved(catalog, sources, build.fallback, target).source.version
                builds[sdks.library_name(name)] = dataclasses.replace(sdk, settings=sdk.settings | {"version": version})
    return dataclasses.replace(catalog, builds=builds)


def _override(sources: Mapping[str, SourceOverride], name: str, target: Target) -> SourceOverride | None:
    override = sources.get(name)
    return override if override and (override.only_for is None or target.name in override.only_for) else None


def _resolved(catalog: Catalog, sources: Mapping[str, SourceOverride], name: str, target: Target) -> BuildDefinition:
    """A library's definition, with the source that it really gets."""
    build = catalog.builds[name]
    owner = build.source_of or name
    source = catalog.builds[owner].source
    if override := _override(sources, owner, target):
        source = source.overridden(override)
    if build.from_source and not any(isinstance(origin, DebianPackages) for origin in source.origins):
        build = catalog.builds[build.from_source]
        source = dataclasses.replace(source, license_files=build.source.license_files)
    return dataclasses.replace(build, source=source, source_of=owner)


def _bundle(build: BuildDefinition) -> Bundle:
    return dataclasses.replace(
        build.source.bundle, recipe=build.files, support=SUPPORT if build.is_supervised else None
    )


def _plan_one(inputs: Inputs, name: str, target: Target, earlier: Mapping[str, PlannedLibrary]) -> PlannedLibrary:
    build = _resolved(inputs.catalog, inputs.sources, name, target)
    toolchain = inputs.builder.toolchains[target.name]
    _check_needs(name, build, earlier)
    chosen = options.choose(name, build, inputs.options.get(name, {}), target)
    searched = _searched(inputs.catalog, build)
    needs = [earlier[needed] for needed in (*build.needs, *searched)]
    locked = inputs.locked.get((name, target.name))
    if locked and name == runtime.LIBRARY:
        runtime.require_new_enough(locked, toolchain)
    suitable = origins.suitable(build.source_of, build.source.origins, build.otherwise, target, toolchain)
    library = Library(
        name=name,
        version=build.source.version,
        target=target,
        steps=build.steps,
        for_host=build.host,
        source_name=build.source_of,
        origins=[locked] if locked else suitable,
        exclude=build.exclude,
        bundle_digest=inputs.digests[_bundle(build)],
        needs={needed.name: needed.entry for needed in needs},
        searched=searched,
        options=options.as_variables(chosen) | build.settings,
        license_files=build.source.license_files,
        tuning=inputs.tuning and (build.has_batches or not build.is_own),
        compiler=keys.compiler(target, toolchain, build.host),
        own_toolchain=toolchain.own,
        disk_mb=build.disk_mb,
        is_supervised=build.is_supervised,
    )
    return PlannedLibrary(
        library=dataclasses.replace(library, entry=keys.entry(library, inputs.builder.architecture)),
        bundle=_bundle(build),
        license=build.source.license,
        leaves_out=[option.gives for key, option in build.options.items() if option.gives and not chosen[key]],
        # A library can take in the headers and code of those that it needs.
        is_own=build.is_own or build.source.is_own or any(needed.is_own for needed in needs),
        purl=build.source.purl,
        cpe=build.source.cpe,
        left_out=build.left_out,
        other_systems=build.languages.other_systems,
    )


def _searched(catalog: Catalog, build: BuildDefinition) -> list[str]:
    """The libraries that a build's tools are told of: the nearest first, and only those for the same machine."""
    names = reversed(catalog.in_build_order(build.searched))
    return [name for name in names if catalog.builds[name].host == build.host]


def _check_needs(name: str, build: BuildDefinition, earlier: Mapping[str, PlannedLibrary]) -> None:
    for needed, option in build.needs_option.items():
        if earlier[needed].library.options.get(option) == "0":
            raise CrossfleetError(
                f"{name} needs {needed} with {option}, which crossfleet_options.{needed} turns off. Turn it on again."
            )
