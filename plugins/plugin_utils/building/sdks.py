"""A stack's SDK: the headers and libraries that a program is built against, as one library in the store."""

from __future__ import annotations

from collections.abc import Mapping

from ...module_utils.builder.planned import ScriptStep
from ..schema.stacks import Stack
from .builds import RECIPES, BuildDefinition

_TOOLCHAIN_FILES = ("toolchain.cmake", "bazel/BUILD.bazel", "bazel/config.bzl", "meson.ini", "environment.sh")
_FIND_THE_SDK = """
# The SDK, wherever it has been moved.
list(PREPEND CMAKE_FIND_ROOT_PATH "${CMAKE_CURRENT_LIST_DIR}")
list(APPEND CMAKE_PREFIX_PATH "${CMAKE_CURRENT_LIST_DIR}")
set(ENV{PKG_CONFIG_LIBDIR} "${CMAKE_CURRENT_LIST_DIR}/lib/pkgconfig")
"""
_USE_THE_SDK = """
# The SDK, wherever it has been moved.
export CPPFLAGS="-I$CROSSFLEET_SDK/include"
export LDFLAGS="$LDFLAGS -L$CROSSFLEET_SDK/lib -Wl,-rpath-link,$CROSSFLEET_SDK/lib"
export PKG_CONFIG_LIBDIR="$CROSSFLEET_SDK/lib/pkgconfig"
"""


def library_name(stack: str) -> str:
    return f"{stack}_sdk"


def build(name: str, stack: Stack, version: str) -> BuildDefinition:
    compiled = stack.compile
    settings = {
        "stack": name,
        "description": stack.description,
        "version": version,
        "package": compiled.package,
        "standard": str(compiled.standard),
        "from": " ".join(compiled.taken_from),
        "libraries": " ".join(compiled.libraries),
        "defines": " ".join(compiled.defines),
    }
    gather = ScriptStep("gather.sh")
    return BuildDefinition([gather], RECIPES / "sdk/files", needs=compiled.taken_from, settings=settings, disk_mb=1)


def texts(toolchain_files: Mapping[str, str]) -> dict[str, str]:
    """The toolchain files of an SDK that leaves the builder."""
    taken = {name: toolchain_files[name] for name in _TOOLCHAIN_FILES}
    taken["toolchain.cmake"] += _FIND_THE_SDK
    taken["environment.sh"] += _USE_THE_SDK
    return taken
