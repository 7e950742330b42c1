"""Two choices on which all the code in a 32-bit program must agree, and which no symbol version shows.

One is the width of time_t. The other is the C++ library's lock policy, which decides the layout of a shared_ptr:
Debian's armhf counts references with atomic instructions, and 32-bit Raspberry Pi OS under a mutex.
"""

from __future__ import annotations

from ...module_utils.errors import CrossfleetError
from ...module_utils.toolchain.target import Abi, Target

_SUITES_WITH_32_BIT_TIME = ("jessie", "stretch", "buster", "bullseye", "bookworm")
_SUITES_THAT_MOVE = ("oldstable", "oldoldstable")


def time_bits_of_suite(suite: str, target: Target) -> int:
    if target.machine != "arm":
        return 64
    if suite in _SUITES_THAT_MOVE:
        raise CrossfleetError(
            f"The suite {suite} names another Debian every two years, so the width of its time_t is not known. "
            "Give its code name, such as bookworm."
        )
    return 32 if suite in _SUITES_WITH_32_BIT_TIME else 64


def check_packages(library: str, suite: str, target: Target, abi: Abi) -> None:
    """Refuse to link Debian's binary packages with code that lays out its types in another way."""
    name = target.name
    if target.architecture == "armel":
        raise CrossfleetError(
            f"The target {name} cannot have {library}: Debian's armhf packages are built for ARMv7, and cannot run on "
            "the ARMv6 of a Pi Zero or Pi 1. Build that library as part of the project, or use a Pi 2 or later."
        )
    theirs = time_bits_of_suite(suite, target)
    if theirs != abi.time_bits:
        remedy = (
            "Take the packages from bookworm, or use a target with a trixie sysroot."
            if theirs == 64
            else "Take the packages from trixie if it has them, or use the target armhf."
        )
        raise CrossfleetError(
            f"The target {name} cannot have {library} from {suite}, whose time_t has {theirs} bits. "
            f"The target's has {abi.time_bits}, and a mix corrupts memory. {remedy}"
        )


def check_cxx_binary(library: str, target: Target, abi: Abi) -> None:
    """Refuse a binary of Debian's whose interface passes a shared_ptr, if the target lays that out in another way."""
    if abi.lock_policy != "atomic":
        raise CrossfleetError(
            f"The target {target.name} cannot have {library}, a binary whose shared_ptr has another layout than "
            "that of the target's C++ library, which is built for ARMv6. Use the target armhf, which serves "
            "Raspberry Pi OS too."
        )
