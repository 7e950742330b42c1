"""Gathering the plan's inputs from the controller's files, so that the plan itself reads none."""

from __future__ import annotations

import dataclasses
from collections.abc import Collection
from pathlib import Path

from ...module_utils.builder.facts import Builder
from ...module_utils.origins.debian_libraries import DebianLibraries
from ..models import graph_def
from ..schema.variables import BuildVariables
from . import (
    app_stacks,
    built_in,
    bundles,
    libraries,
    model_stacks,
    options,
    origins,
    plan,
    projects,
    runtime,
    sdks,
    targets,
    users,
)
from .catalog import Catalog
from .package_locks import PackageRequest
from .progress import Goal, Want


def catalog(
    goal: Goal, wants: list[Want], variables: BuildVariables, output_dir: Path, of_ansible: Collection[Path] = ()
) -> Catalog:
    """The catalog with the wanted apps and their models, and with only the wanted targets."""
    known = users.extended(built_in.catalog(), variables)
    used = {name: targets.pinned(known.targets[name]) for name in sorted({want.target for want in wants})}
    known = dataclasses.replace(known, targets=used)
    if goal != Goal.DISTRIBUTIONS:
        return known
    names = list(dict.fromkeys(want.name for want in wants))
    wanted = {name: app for name, app in variables.apps.items() if name in names}
    apps = {name: projects.read(name, app, output_dir, variables.lock_path, of_ansible) for name, app in wanted.items()}
    known = app_stacks.extended(known, apps)
    return model_stacks.extended(known, names, variables.models, output_dir)


def gather(
    goal: Goal, wants: list[Want], variables: BuildVariables, known: Catalog, builder: Builder
) -> libraries.Inputs:
    found = set()
    for want in wants:
        found.update(
            libraries.bundles(known, variables.sources, _libraries(goal, want, known), known.targets[want.target])
        )
    digests = {bundle: bundles.digest(bundle) for bundle in found}
    given = options.with_graphs_read(variables.options, known, graph_def.operations)
    return libraries.Inputs(known, variables.sources, given, variables.tuning, builder, digests)


def packages(wants: list[Want], known: Catalog, builder: Builder) -> list[PackageRequest]:
    """What must be locked: each target's runtime, and the packages and tools of each app on each of its targets."""
    found = []
    for name, target in known.targets.items():
        if wanted := runtime.wanted(target, builder.toolchains[name]):
            found.append(PackageRequest(runtime.SECTION, runtime.LIBRARY, name, wanted))
    for want in wants:
        target = known.targets[want.target]
        own = libraries.for_target(known, {}, target)
        for name in own.in_build_order([f"{want.name}_app"]) if f"{want.name}_app" in own.builds else []:
            build = own.builds[name]
            for origin in build.source.origins:
                if isinstance(origin, DebianLibraries):
                    wanted = origins.for_target(name, origin, target, builder.toolchains[want.target])
                    found.append(PackageRequest(build.lock_section or want.name, name, want.target, wanted))
    return found


def builder_packages(goal: Goal, wants: list[Want], variables: BuildVariables, known: Catalog) -> list[str]:
    """The Debian packages that the recipes ask for.

    `known` lacks the apps, so each stands for its stack and its libraries.
    """
    found = []
    for want in wants:
        own = libraries.for_target(known, variables.sources, known.targets[want.target])
        app = variables.apps.get(want.name) if goal != Goal.LIBRARY else None
        if app:
            names = [*app.libraries, *([sdks.library_name(app.stack)] if app.stack else [])]
        else:
            names = _libraries(goal, want, own)
        found += [package for name in own.in_build_order(names) for package in own.builds[name].builder_packages]
    return found


def _libraries(goal: Goal, want: Want, known: Catalog) -> list[str]:
    if goal == Goal.DISTRIBUTIONS:
        return plan.libraries_of(known.stacks[want.name], known.targets[want.target])
    return [sdks.library_name(want.name) if goal == Goal.SDKS else want.name]
