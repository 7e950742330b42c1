"""Reading `crossfleet_sources`, which points a library at another source."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ...module_utils.errors import CrossfleetError
from ..names import unknown
from .catalog import Catalog

_KEYS = ("version", "origins", "path", "patches")
_ORIGINS = (
    {"url", "sha256"},
    {"git", "commit"},
    {"debian_source", "suite", "sha256"},
    {"debian_packages", "suite", "architecture"},
)


def parse(value: Mapping[str, Any], catalog: Catalog) -> dict[str, dict[str, Any]]:
    """Each override with its paths absolute and its pins in lower case."""
    known = [name for name, recipe in catalog.recipes.items() if isinstance(recipe.get("source"), Mapping)]
    parsed = {}
    for name, override in value.items():
        if name not in known:
            raise CrossfleetError(f"crossfleet_sources: {unknown('library', str(name), known)}")
        try:
            parsed[name] = _parse(override)
        except CrossfleetError as error:
            raise CrossfleetError(f"crossfleet_sources.{name}: {error}") from None
    return parsed


def _parse(override: object) -> dict[str, Any]:
    if not isinstance(override, Mapping):
        raise CrossfleetError(f"it must be a mapping with some of {', '.join(_KEYS)}, such as {{path: {override}}}.")
    for key in override:
        if key not in _KEYS:
            raise CrossfleetError(f"Unknown key '{key}'. The keys are {', '.join(_KEYS)}.")
    if "path" in override and "origins" in override:
        raise CrossfleetError("it has both path and origins. Keep one.")
    parsed: dict[str, Any] = {"patches": [_existing(path, file=True) for path in _items(override.get("patches"))]}
    if "path" in override:
        parsed.update(path=_existing(override["path"]), origins=[], version="local")
    if "origins" in override:
        parsed.update(path="", origins=[_origin(origin) for origin in _items(override["origins"])], version="custom")
        if not parsed["origins"]:
            raise CrossfleetError("origins is empty. Give at least one, such as {url: ..., sha256: ...}.")
    if "version" in override:
        if "version" not in parsed:
            raise CrossfleetError("a version needs its source. Add origins, with a checksum or commit, or a path.")
        if not isinstance(override["version"], str):
            raise CrossfleetError(f"YAML read the version as the number {override['version']}. Put it in quotes.")
        parsed["version"] = override["version"].strip()
    return parsed


def _items(value: Any) -> list[Any]:
    return list(value) if isinstance(value, (list, tuple)) else [value] if value else []


def _existing(value: object, file: bool = False) -> str:
    path = Path(str(value).strip()).expanduser().resolve()
    if not value or not (path.is_file() if file else path.exists()):
        raise CrossfleetError(
            f"there is no {'file' if file else 'file or folder'} {value!r} on the controller. "
            f"A relative path starts at the working directory, {Path.cwd()}."
        )
    return str(path)


def _origin(origin: object) -> dict[str, Any]:
    if not isinstance(origin, Mapping) or set(origin) not in _ORIGINS:
        forms = "; ".join(", ".join(sorted(form)) for form in _ORIGINS)
        raise CrossfleetError(f"each origin must have exactly one of these sets of keys: {forms}.")
    parsed: dict[str, Any] = {}
    for key, value in origin.items():
        if key == "debian_packages":
            if not value or not isinstance(value, Mapping):
                raise CrossfleetError("debian_packages must map each package's name to its sha256.")
            parsed[key] = {name: _pin("sha256", pin) for name, pin in value.items()}
        else:
            parsed[key] = _pin(key, value) if key in ("sha256", "commit") else str(value).strip()
    return parsed


def _pin(kind: str, value: object) -> str:
    pin = str(value).strip().lower().removeprefix("sha256:")
    digits, command = (64, "sha256sum FILE") if kind == "sha256" else (40, "git rev-parse TAG^{commit}")
    if not re.fullmatch(f"[0-9a-f]{{{digits}}}", pin):
        raise CrossfleetError(f"the {kind} {value!r} is not {digits} hex digits. `{command}` prints it.")
    return pin
