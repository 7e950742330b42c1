"""The C and C++ libraries that a release carries. They are Debian's own, since cross packages get no fixes."""

from __future__ import annotations

import re

from ...module_utils.errors import CrossfleetError
from ...module_utils.origins.debian_libraries import DebianLibraries, LockedPackages
from ...module_utils.toolchain.target import Target, ToolchainFacts

LIBRARY = "runtime"
SECTION = "_runtime"  # of the lock file, by a name that no app can have
_PACKAGES = ["libatomic1", "libc6", "libgcc-s1", "libstdc++6"]
# The glibc and the GCC of each. A toolchain that is newer than all these takes the next suite's.
_SUITES = {"bookworm": ([2, 36], 12), "trixie": ([2, 41], 14)}
_NEXT_SUITE = "forky"


def wanted(target: Target, toolchain: ToolchainFacts) -> DebianLibraries | None:
    """The runtime's packages.

    There are none for a sysroot, or for a user's own toolchain, whose libraries may be for another CPU.
    """
    if target.toolchain or target.sysroot or not toolchain.runtime:
        return None
    glibc, gcc = _releases(toolchain.runtime)
    fitting = (suite for suite, has in _SUITES.items() if has[0] >= glibc and has[1] >= gcc)
    return DebianLibraries(_PACKAGES, next(fitting, _NEXT_SUITE), target.architecture, with_dependencies=False)


def require_new_enough(locked: LockedPackages, toolchain: ToolchainFacts) -> None:
    has = _releases({package.name: package.version for package in locked.locked_packages})
    needs = _releases(toolchain.runtime)
    if has[0] < needs[0] or has[1] < needs[1]:
        raise CrossfleetError(
            f"The builder's C or C++ library is newer than the locked one of Debian {locked.suite}, which a release "
            "would carry. Run once with -e crossfleet_update_packages=true, or use a builder with an older system."
        )


def _releases(versions: dict[str, str]) -> tuple[list[int], int]:
    """The releases of glibc and of GCC. Within one release, no symbol is added."""
    glibc, gcc = (
        [int(part) for part in re.findall(r"\d+", versions.get(name, "0"))] for name in ("libc6", "libstdc++6")
    )
    return glibc[:2], gcc[0]
