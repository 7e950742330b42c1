"""An app as a stack and its builds, so that it is built and deployed like any other."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping

from ...module_utils.builder.planned import HIDDEN, PackagesStep, ProjectStep, SystemStep, placeholder_prefix
from ...module_utils.origins.debian_libraries import DebianLibraries
from ..manifest import Check
from ..schema.apps import App
from ..schema.build_options import model_of
from . import sdks
from .builds import BuildDefinition, SourceDefinition
from .catalog import Catalog
from .projects import Project
from .stacks import RUNTIME_FILES, ShippedFiles, StackDefinition

_NO_LICENSE = "NOASSERTION"
_LOADS = f'sh "$CROSSFLEET_RELEASE/{HIDDEN}/loads.sh"'


def packages_of(app: str) -> str:
    """The name of the library that holds an app's Debian packages."""
    return f"{app}_packages"


def extended(catalog: Catalog, projects: Mapping[str, Project]) -> Catalog:
    stacks = dict(catalog.stacks)
    builds = dict(catalog.builds)
    for name, project in projects.items():
        under = catalog.stacks[project.app.stack] if project.app.stack else None
        stacks[name] = _stack(name, project.app, under) if project.system.has_programs else _of_data(name, project.app)
        builds[f"{name}_app"] = _build(name, project, under)
        if project.app.packages:
            builds[packages_of(name)] = packages_build(wanted_packages(project.app))
    return dataclasses.replace(catalog, stacks=stacks, builds=builds)


def _stack(name: str, app: App, under: StackDefinition | None) -> StackDefinition:
    """The user's own commands and the service's arguments may be secret, so they stay out of the manifest."""
    checks = [Check.of_app("loads", _LOADS)]
    checks += [Check.of_project_tests(each.name, each.timeout) for each in app.checks if each.test_command]
    return StackDefinition(
        name=name,
        description=f"The app {name}",
        libraries=["runtime", f"{name}_app"],
        folder=f"{name}-dist",
        memory_mb=under.memory_mb if under else 0,
        files=[*RUNTIME_FILES, ShippedFiles(f"{name}_app", ["*"])],
        checks=checks,
        needs_neon=bool(under and under.needs_neon),
        models=under.models if under else None,
        uses=under.name if under else "",
        service=[] if app.service else None,
        has_settings=app.has_settings,
    )


def _of_data(name: str, app: App) -> StackDefinition:
    files = [ShippedFiles(f"{name}_app", ["*"])]
    return StackDefinition(
        name,
        f"The app {name}",
        [f"{name}_app"],
        f"{name}-dist",
        0,
        files,
        checks=[],
        has_programs=False,
        has_settings=app.has_settings,
    )


def _build(name: str, project: Project, under: StackDefinition | None) -> BuildDefinition:
    app = project.app
    settings = {
        "sdk": sdks.library_name(under.name) if under else "",
        "packages": packages_of(name) if app.packages else "",
    }
    runner = under.models.runner if under and under.models else ""
    needs = [*filter(None, [*settings.values(), runner]), *app.libraries]
    system = project.system
    arguments = system.arguments(app.options, placeholder_prefix(name))
    imitates_board = bool(app.imitate_board) and system.can_imitate_board
    step = ProjectStep(
        app=name,
        build=SystemStep(system.name, arguments, app.targets, imitates_board, model_of(app.imitate_board)),
        inputs=project.inputs,
        asked_prefix=system.asked_prefix(app.options),
        test_command=next((check.test_command for check in app.checks if check.test_command), ""),
        programs=app.programs,
        needs_main=any((each.program or own) == name for own, each in app.services_of(name).items()),
        packages=app.packages,
        board_libraries=app.board_libraries,
        plugins=under.compile.loads if under and under.compile else [],
        runner=runner,
    )
    return BuildDefinition(
        steps=[step],
        source=SourceDefinition(
            version=app.version if app.git else "local", license=_NO_LICENSE, bundle=project.bundle
        ),
        needs=needs,
        searched=app.libraries,
        settings=settings,
        is_own=True,
        is_supervised=True,
        left_out=project.left_out,
        languages=project.languages,
    )


def wanted_packages(app: App) -> DebianLibraries:
    """The target fills in what is empty."""
    return DebianLibraries(app.packages, app.suite or "", "", [each.for_apt() for each in app.repositories])


def packages_build(origin: DebianLibraries) -> BuildDefinition:
    source = SourceDefinition("debian", _NO_LICENSE, ["usr/share/doc/*/copyright"], [origin])
    return BuildDefinition([PackagesStep()], source=source, disk_mb=1000, is_own=True)
