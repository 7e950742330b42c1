"""Adding the user's targets and libraries to the catalog, and checking the names by which variables point at things.

The schema has checked the form of each variable alone.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Collection, Iterable

from ...module_utils.errors import CrossfleetError
from ..schema.names import unknown
from ..schema.variables import BuildVariables
from . import builds, model_stacks, options, targets
from .catalog import Catalog

# What the libraries that are made for an app or a stack end with.
_OUR_ENDINGS = ("_app", "_packages", "_sdk", "_models")


def extended(catalog: Catalog, variables: BuildVariables) -> Catalog:
    for name in variables.libraries:
        if name in catalog.builds or name.endswith(_OUR_ENDINGS):
            raise CrossfleetError(
                f"crossfleet_libraries.{name}: crossfleet uses that name, and all that end with "
                f"{', '.join(_OUR_ENDINGS)}. Choose another or, for another source, use crossfleet_sources."
            )
    own = {name: builds.of_users(recipe) for name, recipe in variables.libraries.items()}
    catalog = dataclasses.replace(
        catalog, builds=catalog.builds | own, targets=targets.with_own(catalog.targets, variables.targets)
    )
    _check_libraries(catalog, own)
    _check_sources(catalog, variables)
    _check_apps(catalog, variables)
    options.check(variables.options, catalog)
    model_stacks.check_names(variables.models, variables.apps, catalog)
    return catalog


def require(place: str, kind: str, names: Iterable[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            raise CrossfleetError(f"{place}: {unknown(kind, name, known)}")


def _with_a_source(catalog: Catalog) -> list[str]:
    return [name for name, build in catalog.builds.items() if build.source.version]


def _check_libraries(catalog: Catalog, own: dict[str, builds.BuildDefinition]) -> None:
    for name, build in own.items():
        place = f"crossfleet_libraries.{name}"
        require(f"{place}.needs", "library", build.needs, catalog.builds)
        require(f"{place}.source", "library", filter(None, [build.source_of]), _with_a_source(catalog))
        require(f"{place}.from_source", "library", filter(None, [build.from_source]), catalog.builds)
        require(f"{place}.fallback", "library", filter(None, [build.fallback]), catalog.builds)
    catalog.in_build_order(list(own))


def _check_sources(catalog: Catalog, variables: BuildVariables) -> None:
    require("crossfleet_sources", "library", variables.sources, _with_a_source(catalog))
    for name, override in variables.sources.items():
        require(f"crossfleet_sources.{name}.only_for", "target", override.only_for or [], catalog.targets)


def _check_apps(catalog: Catalog, variables: BuildVariables) -> None:
    for name, app in variables.apps.items():
        place = f"crossfleet_apps.{name}"
        if name in catalog.stacks:
            raise CrossfleetError(f"{place}: a stack of that name exists already. Choose another name.")
        require(f"{place}.stack", "stack", filter(None, [app.stack]), catalog.stacks)
        require(f"{place}.libraries", "library", app.libraries, catalog.builds)
