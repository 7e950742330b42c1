"""The files that are written from templates: a target's toolchain files, and a release's scripts."""

from __future__ import annotations

import functools
from pathlib import Path

import jinja2

from ...module_utils.builder.facts import Builder
from ...module_utils.toolchain import setup
from ...module_utils.toolchain.target import Abi, Target
from .stacks import StackDefinition

TOOLCHAIN_FILES = ("toolchain.cmake", "project-config.jam", "bazel/BUILD.bazel", "bazel/config.bzl")
USERS_FILES = ("meson.ini", "environment.sh")  # no build of ours reads these, so they are in no key

_TIME_FLAGS = {32: "-U_TIME_BITS", 64: "-D_TIME_BITS=64"}
# The first chooses the policy from GCC 9 on, and the second did before.
_LOCK_FLAGS = {
    "atomic": ["-D_GLIBCXX_HAVE_ATOMIC_LOCK_POLICY=1", "-D__GCC_HAVE_SYNC_COMPARE_AND_SWAP_2=1"],
    "mutex": [],
}


@functools.cache
def _templates() -> jinja2.Environment:
    loader = jinja2.FileSystemLoader(Path(__file__).with_name("templates"))
    return jinja2.Environment(
        loader=loader, undefined=jinja2.StrictUndefined, trim_blocks=True, keep_trailing_newline=True
    )


def _render(name: str, **values: object) -> str:
    return _templates().get_template(f"{name}.j2").render(values)


def is_native(target: Target, builder_architecture: str) -> bool:
    return not target.is_own and target.architecture == builder_architecture


def of_all_tools(target: Target, cache: Path, builder_architecture: str) -> dict[str, str]:
    return of_toolchain(target, cache, builder_architecture, (*TOOLCHAIN_FILES, *USERS_FILES))


def of_toolchain(
    target: Target, cache: Path, builder_architecture: str, names: tuple[str, ...] = TOOLCHAIN_FILES
) -> dict[str, str]:
    folder = target.folder(cache)
    prefix = f"{folder}/bin/{target.triplet}-" if target.is_own else f"{target.triplet}-"
    has_own_root = target.is_own or is_native(target, builder_architecture)
    root = folder / "root" if has_own_root else f"/usr/{target.triplet}"
    values = {"target": target, "folder": folder, "prefix": prefix, "root": root, "machine": target.uname}
    return {name: _render(f"toolchain/{name}", **values) for name in names}


def of_release(stack: StackDefinition, target: Target, abi: Abi, version: str) -> dict[str, str]:
    if not stack.has_programs:
        return {}
    carries_runtime = "runtime" in stack.libraries
    render = functools.partial(_render, stack=stack, target=target, abi=abi, carries_runtime=carries_runtime)
    texts = {"env.sh": render("release/env.sh"), "bin/crossfleet-run": render("release/run.sh")}

    if stack.compile:
        flags = "".join(f" {flag}" for flag in _abi_flags(target, abi))
        flags_and_defines = flags + "".join(f" -D{name}" for name in stack.compile.defines)
        render = functools.partial(render, abi_flags=flags, flags=flags_and_defines, version=version)
        texts["bin/crossfleet-c++"] = render("release/compile.sh")
        folders = {"nothing": "pkgconfig"}
        if carries_runtime:
            folders["all"] = "runtime/pkgconfig"
        if carries_runtime and target.architecture == "armhf":
            folders["c++"] = "runtime/c++/pkgconfig"
        for carried, folder in folders.items():
            texts[f"{folder}/{stack.compile.package}.pc"] = render("release/package.pc", carried=carried)
    return texts


def _abi_flags(target: Target, abi: Abi) -> list[str]:
    """What makes a 32-bit board's own g++ lay out off_t, time_t and shared_ptr as the release's libraries do."""
    if target.machine != "arm":
        return []
    return ["-D_FILE_OFFSET_BITS=64", _TIME_FLAGS[abi.time_bits], *_LOCK_FLAGS[abi.lock_policy]]


def setup_plan(target: Target, builder: Builder, debian_mirror: str = "") -> setup.SetupPlan:
    files = of_all_tools(target, builder.cache, builder.architecture)
    return setup.SetupPlan(target, builder.cache, files, is_native(target, builder.architecture), debian_mirror)
