"""A library's key: a hash of the commands, environment and inputs that its build gets.

No source text of ours is in it, and no path of a builder or a controller.
"""

from __future__ import annotations

from pathlib import Path

from ...module_utils.builder import environment
from ...module_utils.builder.planned import Library
from ...module_utils.builder.steps import kinds
from ...module_utils.files import value_sha256, without_comments
from ...module_utils.plain import to_plain
from ...module_utils.toolchain.target import Target, ToolchainFacts
from . import texts

# Raise this when a change to the builder's code changes what a build makes, though it gets the same commands,
# environment and inputs: a change to how a source is unpacked or an app's programs are gathered, say.
KEY_VERSION = 3

_ANY_CACHE = Path("/cache")


def compiler(target: Target, toolchain: ToolchainFacts, for_host: bool) -> str:
    """A user's toolchain or sysroot counts by its files, and not by where they came from."""
    if for_host:
        return value_sha256(toolchain.host)
    return value_sha256([target.triplet, toolchain.cross, toolchain.runtime, to_plain(toolchain.own)])


def entry(library: Library, builder_architecture: str) -> str:
    """The name of a library's store entry: NAME-KEY."""
    variables = environment.variables(library, _ANY_CACHE)
    files = {} if library.for_host else texts.of_toolchain(library.target, _ANY_CACHE, builder_architecture)
    inputs = {
        "version": KEY_VERSION,
        "environment": variables,
        "steps": [kinds.inputs(step, variables) for step in library.steps],
        "toolchain_files": {name: without_comments(text) for name, text in files.items()},
        "compiler": library.compiler,
        "pins": [origin.pins() for origin in library.origins],
        "exclude": library.exclude,
        "bundle": library.bundle_digest,
        "needs": library.needs,
        "license_files": library.license_files,
    }
    return f"{library.name}-{value_sha256(inputs)[:24]}"
