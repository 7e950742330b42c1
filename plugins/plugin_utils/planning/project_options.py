"""An app's `options` in the words of its build system."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping

from ..schema.apps import BuildSystem

Values = list[str | bool]
Options = Mapping[str, Values]

_PREFIX = re.compile(r"CMAKE_INSTALL_PREFIX(:\w+)?|PREFIX|prefix")


def asked_prefix(system: BuildSystem, options: Options) -> str:
    """Where the project would be installed on a board, if the options say so."""
    paths = [_joined(values, "", "", "") for name, values in options.items() if _is_prefix(system, name)]
    return next((path for path in paths if path.startswith("/")), "")


def arguments(system: BuildSystem, options: Options, prefix: str) -> list[str]:
    """`prefix` stands in place of the one that the options ask for."""
    own: Options = {name: [prefix] if _is_prefix(system, name) else values for name, values in options.items()}
    return [word for name, values in own.items() for word in _WORDS[system](name, values)]


def _is_prefix(system: BuildSystem, name: str) -> bool:
    is_cmakes = name.startswith("CMAKE_")
    return bool(_PREFIX.fullmatch(name)) and system != BuildSystem.BAZEL and is_cmakes == (system == BuildSystem.CMAKE)


def _joined(values: Values, separator: str, yes: str, no: str) -> str:
    return separator.join(value if isinstance(value, str) else yes if value else no for value in values)


def _for_configure(name: str, values: Values) -> list[str]:
    text = _joined(values, " ", "yes", "no")
    if not re.match(r"(enable|disable|with|without)_|[a-z0-9.+]+(-|$)", name):  # a variable, such as CFLAGS
        return [f"{name}={text}"]
    if values == [False] and name.startswith(("disable", "without")):
        return []
    return [f"--{name}" if values in ([True], [""]) else f"--{name}={text}"]


_WORDS: dict[BuildSystem, Callable[[str, Values], list[str]]] = {
    BuildSystem.CMAKE: lambda name, values: [f"-D{name}={_joined(values, ';', 'ON', 'OFF')}"],
    BuildSystem.MESON: lambda name, values: [f"-D{name}={_joined(values, ',', 'true', 'false')}"],
    BuildSystem.AUTOTOOLS: _for_configure,
    BuildSystem.MAKE: lambda name, values: [f"{name}={_joined(values, ' ', '1', '0')}"],
    BuildSystem.BAZEL: lambda name, values: [f"--{name}={value}" for value in values],
}
