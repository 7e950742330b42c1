"""The plan: from what is wanted to each library's build and each archive's layout. It is a pure function."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable
from dataclasses import dataclass

from ...module_utils.archives import EPOCH
from ...module_utils.builder.assembly import Copy, Layout
from ...module_utils.builder.planned import Library
from ...module_utils.files import value_sha256
from ...module_utils.plain import to_plain
from ...module_utils.toolchain.target import Abi, Target
from ..manifest import Check, Judge
from ..output.folder import distribution_name
from . import armv6, libraries, sdks, texts
from .libraries import Inputs, PlannedLibrary
from .stacks import StackDefinition

# Raise this when a change to the code changes the archive or the manifest that a layout gives.
PACK_VERSION = 3


@dataclass(frozen=True)
class PlannedDistribution:
    """One stack for one target."""

    stack: str
    target: Target
    abi: Abi
    libraries: list[PlannedLibrary]  # in build order
    runtime: dict[str, str]  # the carried runtime's versions, if it is the toolchain's own and not Debian's
    layout: Layout
    checks: list[Check]
    memory_mb: int
    service: list[str] | None = None  # as in the manifest
    has_settings: bool = False  # as in the manifest
    version: str = ""  # of the library that the stack is named after

    @property
    def name(self) -> str:
        return distribution_name(self.stack, self.target.name)

    @property
    def app(self) -> Library | None:
        """The build of the user's project, if it is an app."""
        return next((each.library for each in self.libraries if each.bundle.is_project), None)

    @property
    def supervised(self) -> list[str]:
        """The entries of the builds that are the user's."""
        return [each.entry for each in self.libraries if each.library.is_supervised]

    @property
    def has_tests(self) -> bool:
        return any(check.judge == Judge.PROJECT for check in self.checks)

    @property
    def inputs(self) -> str:
        """A hash of what it is made of.

        While that is the same, so are the archive, the manifest and the bill of materials.
        """
        described = [(each.entry, each.library.version, each.license, each.purl, each.cpe) for each in self.libraries]
        made_of = {
            "name": self.name,
            "layout": self.layout,
            "checks": self.checks,
            "memory_mb": self.memory_mb,
            "is_app": self.app is not None,
            "libraries": described,
            "service": self.service,
            "has_settings": self.has_settings,
        }
        return value_sha256([PACK_VERSION, EPOCH, to_plain(made_of)])


@dataclass(frozen=True)
class Sdk:
    libraries: list[PlannedLibrary]
    layout: Layout


def libraries_of(stack: StackDefinition, target: Target) -> list[str]:
    """A release that is built against the board's own runtime carries none."""
    return [name for name in stack.libraries if name != "runtime" or not target.sysroot]


def distribution(inputs: Inputs, stack: StackDefinition, target: Target) -> PlannedDistribution:
    armv6.check_neon(stack.name, stack.needs_neon, target)
    planned = libraries.plan(inputs, libraries_of(stack, target), target)
    stack = _as_built(stack, target, planned.values())
    toolchain = inputs.builder.toolchains[target.name]
    abi = toolchain.abi(target)
    copies = [
        Copy(planned[rule.library].entry, f"files/{pattern}", rule.to)
        for rule in stack.files
        if rule.library in planned
        for pattern in rule.patterns
    ]
    version = planned[stack.name].library.version if stack.compile else ""
    return PlannedDistribution(
        stack=stack.name,
        target=target,
        abi=abi,
        libraries=list(planned.values()),
        runtime=toolchain.runtime if "runtime" in planned and not planned["runtime"].library.origins else {},
        layout=Layout(
            stack.folder, copies + _licenses(planned.values()), texts.of_release(stack, target, abi, version)
        ),
        checks=stack.checks,
        memory_mb=stack.memory_mb,
        service=stack.service,
        has_settings=stack.has_settings,
        version=planned[stack.name].library.version if stack.name in planned else "",
    )


def sdk(inputs: Inputs, stack: StackDefinition, target: Target) -> Sdk:
    armv6.check_neon(stack.name, stack.needs_neon, target)
    name = sdks.library_name(stack.name)
    planned = libraries.plan(inputs, [name], target)
    copies = [Copy(planned[name].entry, "files/*"), *_licenses(planned.values())]
    toolchain_files = texts.of_all_tools(target, inputs.builder.cache, inputs.builder.architecture)
    return Sdk(list(planned.values()), Layout(f"{stack.name}-{target.name}", copies, sdks.texts(toolchain_files)))


def library(inputs: Inputs, name: str, target: Target) -> list[PlannedLibrary]:
    """A library after all that it needs, for its role. One with a fallback is refused where its stack is."""
    if inputs.catalog.builds[name].fallback:
        armv6.check_wanted(name, None, target, inputs.catalog)
    return list(libraries.plan(inputs, [name], target).values())


def each_once(wanted: Iterable[PlannedDistribution | Sdk]) -> list[PlannedLibrary]:
    """The libraries of all that is wanted, each once and in build order. Stacks and targets share what they can."""
    return list({library.entry: library for each in wanted for library in each.libraries}.values())


def _as_built(stack: StackDefinition, target: Target, planned: Iterable[PlannedLibrary]) -> StackDefinition:
    """The stack with only the libraries that the options give, and this architecture's expected failures."""
    left_out = {name for library in planned for name in library.leaves_out}
    compiled = stack.compile
    if compiled:
        linked = [name for name in compiled.libraries if name not in left_out]
        compiled = compiled.model_copy(update={"libraries": linked})
    checks = [
        dataclasses.replace(check, expected_failures=stack.expected_failures.get((target.architecture, check.name), {}))
        for check in stack.checks
    ]
    return dataclasses.replace(stack, libraries=libraries_of(stack, target), compile=compiled, checks=checks)


def _licenses(planned: Iterable[PlannedLibrary]) -> list[Copy]:
    shipped = [each for each in planned if each.library.license_files and not each.library.for_host]
    return [Copy(each.entry, "licenses/*", f"licenses/{each.public_name}") for each in shipped]
