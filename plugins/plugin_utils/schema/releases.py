"""`crossfleet_release`: the builds that a board is to have, by name."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import Annotated

from pydantic import BeforeValidator, Discriminator, Tag

from .values import BY_NAME, Name, Version, by_shape, rule, split_words

LATEST = "latest"
BuildName = Annotated[Version, rule(r"[^\x00-\x1f\x7f]{0,100}", "A version is one line of at most 100 characters.")]


def _pairs(typed: object) -> object:
    """On a command line, a mapping is written as camera=v1,hello=v2."""
    if isinstance(typed, str) and "=" in typed:
        pairs = (word.partition("=") for word in split_words(typed))
        return {stack: name for stack, _equals, name in pairs}
    return typed


Release = Annotated[
    Annotated[dict[Name, BuildName], BY_NAME, Tag("<mapping>")] | Annotated[BuildName, Tag("<other>")],
    Discriminator(by_shape),
    BeforeValidator(_pairs),
]


def pins_of(release: str | Mapping[str, str], stacks: list[str], apps: Collection[str]) -> dict[str, str]:
    """For each of a board's stacks that is not to have its latest build, the name. One name is for all its apps."""
    if isinstance(release, str):
        release = dict.fromkeys([stack for stack in stacks if stack in apps] or stacks, release)
    return {stack: name for stack, name in release.items() if stack in stacks and name.lower() not in ("", LATEST)}


def names_only_others(release: str | Mapping[str, str], stacks: list[str]) -> bool:
    """Whether it is a mapping that is about none of a board's stacks."""
    return isinstance(release, Mapping) and bool(release) and release.keys().isdisjoint(stacks)
