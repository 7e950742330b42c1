"""Which of a library's origins suit a target."""

from __future__ import annotations

import dataclasses

from ...module_utils.errors import CrossfleetError
from ...module_utils.origins.debian import DebianPackages
from ...module_utils.origins.debian_libraries import DebianLibraries
from ...module_utils.origins.kinds import AnyOrigin
from ...module_utils.origins.upstream import Wheel
from ...module_utils.toolchain.target import DebianSuite, OwnFacts, Target, ToolchainFacts
from . import abi


def suitable(
    library: str, origins: list[AnyOrigin], otherwise: str, target: Target, toolchain: ToolchainFacts
) -> list[AnyOrigin]:
    """Binaries have an architecture, and may need versions of glibc and GCC."""
    if not origins:
        return []
    if isinstance(origins[0], DebianLibraries):
        return [for_target(library, origins[0], target, toolchain)]

    fitting = [origin for origin in origins if architecture_of(origin) in (None, target.architecture)]
    if not fitting:
        remedy = otherwise or f"Add one in crossfleet_sources.{library}, or choose another stack."
        raise CrossfleetError(
            f"The target {target.name} cannot have {library}, since none of its origins is for "
            f"{target.architecture}. {remedy}"
        )

    own = toolchain.own
    usable = [origin for origin in fitting if not own or _is_new_enough(own, _needs(origin))]
    if own and not usable:
        least = _needs(fitting[-1])
        raise CrossfleetError(
            f"The target {target.name} cannot have {library}, a binary that needs glibc {least.get('glibc')} and the "
            f"C++ library of GCC {least.get('gcc')}. The target has {own.glibc} and {own.gcc}. "
            f"Use {target.base}, whose carried runtime serves old boards too, or a newer toolchain and no sysroot."
        )

    for origin in usable:
        if isinstance(origin, DebianPackages) and origin.needs:  # a library to link with, and not just headers
            abi.check_packages(library, origin.suite, target, toolchain.abi(target))
            abi.check_cxx_binary(library, target, toolchain.abi(target))
    return usable


def architecture_of(origin: AnyOrigin) -> str | None:
    return origin.architecture if isinstance(origin, (DebianPackages, Wheel)) else None


def _needs(origin: AnyOrigin) -> dict[str, str]:
    return origin.needs if isinstance(origin, DebianPackages) else {}


def _is_new_enough(own: OwnFacts, needs: dict[str, str]) -> bool:
    has = {"glibc": own.glibc, "gcc": own.gcc}
    return all(_numbers(has[name]) >= _numbers(version) for name, version in needs.items())


def for_target(library: str, origin: DebianLibraries, target: Target, toolchain: ToolchainFacts) -> DebianLibraries:
    if origin.architecture:
        return origin
    suite = origin.suite or usual_suite(target, toolchain)
    abi.check_packages(library, suite, target, toolchain.abi(target))
    return dataclasses.replace(origin, suite=suite, architecture=target.architecture)


def usual_suite(target: Target, toolchain: ToolchainFacts) -> str:
    """The newest suite whose packages link with the toolchain's C library, and have its width of time_t."""
    if isinstance(target.sysroot, DebianSuite):
        return target.sysroot.suite
    if target.machine == "arm" and toolchain.abi(target).time_bits == 64:
        return "trixie"
    return "bookworm" if glibc_of(toolchain) >= [2, 36] else "bullseye"


def glibc_of(toolchain: ToolchainFacts) -> list[int]:
    glibc = toolchain.own.glibc if toolchain.own else toolchain.runtime.get("libc6", "2.36")
    return _numbers(glibc.partition("-")[0])


def _numbers(version: str) -> list[int]:
    return [int(part) for part in version.split(".")]
