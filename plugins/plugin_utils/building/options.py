"""`crossfleet_options`, which chooses how a library is built. Only its recipe knows each option's type."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any

from ...module_utils.errors import CrossfleetError
from ...module_utils.toolchain.target import Target
from ..schema.base import parse
from ..schema.names import unknown
from ..schema.recipes import Option
from ..schema.values import AS_WORDS, ExistingFile, Many, Switch, lower_case, rule
from .builds import BuildDefinition
from .catalog import Catalog

Given = Mapping[str, object]  # for each option of a library, its value, or its value for each target
Chosen = dict[str, bool | str]

_Words: Any = Annotated[list[Annotated[str, rule(r"\w+", "A name has letters, digits and _.")]], AS_WORDS]
_Files: Any = Many[ExistingFile]


def check(options: Mapping[str, Given], catalog: Catalog) -> None:
    for library, given in options.items():
        if library not in catalog.builds:
            raise CrossfleetError(f"crossfleet_options: {unknown('library', library, catalog.builds)}")
        for name, value in given.items():
            _check(library, name, value, catalog)


def _check(library: str, name: str, value: object, catalog: Catalog) -> None:
    place = f"crossfleet_options.{library}"
    build = catalog.builds[library]
    known = _known(library, catalog)
    if name not in known and name not in build.lacks:
        raise CrossfleetError(f"{place}: {unknown('option', name, known) if known else 'this library has no options.'}")
    by_target = value if isinstance(value, Mapping) else dict.fromkeys(catalog.targets, value)
    for target, each in by_target.items():
        if target not in catalog.targets:
            raise CrossfleetError(f"{place}.{name}: {unknown('target', target, catalog.targets)}")
        if name in known and known[name].kind == "graphs":
            parse(_Files, each, f"{place}.{name}")
        elif _typed(each, known.get(name, Option()), library, name) and name in build.lacks:
            raise CrossfleetError(f"{place}: {name} cannot be had. {build.lacks[name]}")


def with_graphs_read(
    options: Mapping[str, Given], catalog: Catalog, operations: Callable[[Path], Iterable[str]]
) -> dict[str, Given]:
    """The options with the names of operations in place of graph files, so that new weights change no key."""

    def read(value: object, place: str) -> object:
        if isinstance(value, Mapping):
            return {target: read(each, place) for target, each in value.items()}
        try:
            return [name for path in parse(_Files, value, place) for name in operations(path)]
        except CrossfleetError as error:
            raise CrossfleetError(f"{place}: {error}") from None

    found: dict[str, Given] = {}
    for library, given in options.items():
        graphs = [
            name for name, option in _known(library, catalog).items() if option.kind == "graphs" and name in given
        ]
        found[library] = {
            **given,
            **{name: read(given[name], f"crossfleet_options.{library}.{name}") for name in graphs},
        }
    return found


def _known(library: str, catalog: Catalog) -> dict[str, Option]:
    build = catalog.builds[library]
    return catalog.builds[build.from_source or build.fallback or library].options


def _typed(value: object, option: Option, library: str, name: str) -> bool | str:
    place = f"crossfleet_options.{library}.{name}"
    if option.kind != "switch":
        return " ".join(sorted(parse(_Words, value, place)))
    if not option.choices:
        return parse(Switch, value, place)
    choices = [choice for some in option.choices.values() for choice in some]
    choice = lower_case(str(value))
    if choice not in choices:
        raise CrossfleetError(f"{place}: {unknown(name, choice, choices)}")
    return choice


def choose(library: str, build: BuildDefinition, given: Given, target: Target) -> Chosen:
    """The value of each of a library's options, for one target."""
    if not (build.options or build.fallback) and given.keys() - build.lacks.keys():
        raise CrossfleetError(
            f"crossfleet_options.{library} is set, but {library} is Debian's binary, which is built already. "
            f"Give its source in crossfleet_sources.{library}, or remove the options."
        )
    chosen = {name: _choose(library, name, option, given.get(name), target) for name, option in build.options.items()}
    if build.needs_one_of and not any(chosen[name] for name in build.needs_one_of):
        either = " or ".join(build.needs_one_of)
        raise CrossfleetError(f"crossfleet_options.{library}: nothing is left to build. Turn on {either}.")
    return chosen


def _choose(library: str, name: str, option: Option, given: object, target: Target) -> bool | str:
    if isinstance(given, Mapping):
        given = given.get(target.name)
    if option.kind != "switch":
        return _typed(given, option, library, name)
    if not option.choices:
        return option.default if given is None else _typed(given, option, library, name)
    choices = option.choices.get(target.architecture)
    if not choices:
        raise CrossfleetError(f"{library} cannot be built for the target {target.name}: no {name} suits it.")
    value = choices[0] if given is None else _typed(given, option, library, name)
    if value not in choices:
        raise CrossfleetError(
            f"crossfleet_options.{library}: {name} {value} does not suit the target {target.name}, which can "
            f"have {' or '.join(choices)}. To set it for one target, write {name}: {{TARGET: VALUE}}."
        )
    return value


def as_variables(chosen: Chosen) -> dict[str, str]:
    """A script sees a switch as 1 or 0."""
    return {name: value if isinstance(value, str) else str(int(value)) for name, value in chosen.items()}
