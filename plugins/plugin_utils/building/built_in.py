"""Reading the collection's own stacks, recipes and presets. They pass through the same schema as users' values."""

from __future__ import annotations

import functools
from pathlib import Path
from typing import Any

import yaml

from ...module_utils.toolchain.target import Target
from ..schema import COLLECTION
from ..schema.base import parse
from ..schema.recipes import Recipe
from ..schema.stacks import Stack
from ..schema.targets import Preset
from . import builds, sdks, stacks, targets
from .catalog import Catalog


def read_yaml(path: Path) -> Any:
    return yaml.load(path.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))


@functools.cache
def catalog() -> Catalog:
    found: dict[str, builds.BuildDefinition] = {}
    for path in (*sorted(COLLECTION.glob("roles/*/recipes.yml")), *sorted(builds.RECIPES.glob("*/recipes.yml"))):
        found |= _builds(path)
    written = {
        path.stem: parse(Stack, read_yaml(path), _place(path)) for path in sorted(COLLECTION.glob("stacks/*.yml"))
    }
    for name, stack in written.items():
        version = found[found[name].source_of or name].source.version
        found[sdks.library_name(name)] = sdks.build(name, stack, version)
    return Catalog({name: stacks.of(name, stack) for name, stack in written.items()}, found, presets())


@functools.cache
def presets() -> dict[str, Target]:
    path = COLLECTION / "roles/toolchain/presets.yml"
    written = parse(dict[str, Preset], read_yaml(path), _place(path))
    return {name: targets.of_preset(name, preset) for name, preset in written.items()}


def toolchain_packages() -> list[str]:
    """The Debian packages that every builder needs. scripts/setup reads the same list."""
    return list(read_yaml(COLLECTION / "roles/toolchain/vars/main.yml")["__toolchain_packages"])


def _builds(path: Path) -> dict[str, builds.BuildDefinition]:
    """The folder `files` beside the recipes belongs to each."""
    files = path.with_name("files")
    shared = {"files": str(files)} if files.exists() else {}
    written = {name: shared | recipe for name, recipe in read_yaml(path).items()}
    recipes = parse(dict[str, Recipe], written, _place(path), context=COLLECTION)
    return {name: builds.of_built_in(recipe) for name, recipe in recipes.items()}


def _place(path: Path) -> str:
    return str(path.relative_to(COLLECTION))
