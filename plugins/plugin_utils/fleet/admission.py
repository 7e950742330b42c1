"""Whether a release can run on a board. Each refusal says what it needs, what the board has and what to do."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..manifest import Needs
from .board import Board
from .distribution import Distribution
from .errors import Refused
from .probe import Probe

SPARE_KB = 4096  # for the checks' scratch files and logs
TRIPLETS = {
    ("arm", "hard"): "arm-linux-gnueabihf",
    ("arm", "soft"): "arm-linux-gnueabi",
    ("aarch64", "hard"): "aarch64-linux-gnu",
}


def admit(probe: Probe, distributions: list[Distribution]) -> None:
    """Raise Refused, with every reason that the probe shows."""
    reasons = [reason for each in distributions for reason in hardware_refusals(each.manifest.needs, probe)]
    new = [d for d in distributions if d.release not in probe.stacks[d.stack].releases]
    reasons += storage_refusals(sum(each.disk_kb for each in new), probe)
    if reasons:
        raise Refused(" ".join(dict.fromkeys(reasons)))


def admit_system(probe: Probe) -> None:
    """Refuse a board for which nothing could be built, or on which our scripts cannot run."""
    if probe.missing_tools:
        raise Refused(
            f"Deploying needs {', '.join(probe.missing_tools)}, which the board lacks. "
            "Install coreutils, findutils, grep, gzip, libc-bin, tar and util-linux there."
        )
    if not probe.target:
        raise Refused(
            f"A release needs an Arm system, and the board's is {probe.machine}. "
            "Check its address, or take it out of the inventory."
        )


def admit_libraries(board: Board, needs: Needs) -> None:
    """Ask the board for just the libraries that the release does not bring along. Most bring all."""
    if not needs.libraries:
        return
    families = sorted({_family(version) for versions in needs.libraries.values() for version in versions})
    pattern = "|".join(f"{re.escape(family)}[0-9.]*" for family in families)
    reply = board.run("libraries", TRIPLETS[needs.machine, needs.float_abi], pattern, *needs.libraries)
    found = {name: reply.text(f"library {name}").split("\0") for name in needs.libraries if f"library {name}" in reply}
    if reasons := list(library_refusals(needs, found)):
        raise Refused(" ".join(reasons))


def hardware_refusals(needs: Needs, probe: Probe) -> Iterator[str]:
    if (needs.machine, needs.bits) != (probe.machine, probe.bits):
        yield (
            f"The release needs a {needs.bits}-bit {needs.machine} system, and the board's is {probe.bits}-bit "
            f"{probe.machine}, whatever its kernel is. Set crossfleet_target to {probe.target} for it, or unset it."
        )
        return
    if needs.float_abi != probe.float_abi:
        yield (
            f"The release needs the {needs.float_abi}-float ABI, and the board's system is {probe.float_abi}-float. "
            f"Install a {needs.float_abi}-float system on it."
        )
    lacking = [feature for feature in needs.cpu_features if feature not in probe.cpu_features]
    if lacking or probe.cpu_architecture < needs.cpu_architecture:
        yield (
            f"The release needs {_cpu(needs.cpu_architecture, 'with', needs.cpu_features)}, and the board has "
            f"{_cpu(probe.cpu_architecture, 'without', lacking)}. Use a newer board, such as a Pi 2 or later."
        )
    if _numbers(probe.kernel) < _numbers(needs.kernel):
        yield (
            f"The release needs Linux {needs.kernel} or later, and the board has {probe.kernel}. "
            "Upgrade its kernel, or build with an older toolchain."
        )
    if probe.page_size > needs.page_alignment:
        yield (
            f"The release needs pages of at most {needs.page_alignment} bytes, and the board's have {probe.page_size}. "
            f"Link with -Wl,-z,max-page-size={probe.page_size}, or boot a kernel with smaller pages "
            "(on a Pi 5, kernel=kernel8.img in config.txt)."
        )
    if probe.memory_mb < needs.memory_mb:
        yield (
            f"The release needs {needs.memory_mb} MB of memory, and the board has {probe.memory_mb} MB. "
            "Give less of it to the GPU, or use a larger board."
        )


def storage_refusals(needed_kb: int, probe: Probe) -> Iterator[str]:
    if not probe.writable:
        yield (
            "A release needs a writable ~/crossfleet, and the board's is read-only. "
            "Check its owner and mode, and whether errors made the kernel remount the card."
        )
    elif needed_kb and probe.free_kb < needed_kb + SPARE_KB:
        yield (
            f"The release needs {-(-(needed_kb + SPARE_KB) // 1024)} MB of disk, and the board has "
            f"{probe.free_kb // 1024} MB free. Make room there, or lower crossfleet_keep_releases."
        )


def library_refusals(needs: Needs, found: dict[str, list[str]]) -> Iterator[str]:
    """`found` has the symbol versions of each library that the board has."""
    for name, versions in needs.libraries.items():
        if name not in found:
            yield f"The release needs {name}, and the board has none. Install its package, or ship it in the stack."
        elif lacking := [version for version in versions if version not in found[name]]:
            newest = max(lacking, key=_numbers)
            has = max((v for v in found[name] if _family(v) == _family(newest)), key=_numbers, default="none")
            yield (
                f"The release needs {newest} in {name}, and the board's newest is {has}. "
                "Upgrade the board's system, or build with an older toolchain."
            )


def _cpu(architecture: int, joint: str, features: list[str]) -> str:
    name = f"ARMv{architecture}" if architecture else "an unknown CPU"
    return f"{name} {joint} {' and '.join(features)}" if features else name


def _family(version: str) -> str:
    return version.rstrip("0123456789.")


def _numbers(version: str) -> list[int]:
    """[3, 2, 0] for "3.2", "3.2.0-rc1" and "GLIBC_3.2" alike."""
    found = re.search(r"[0-9]{1,9}(\.[0-9]{1,9})*", version)
    numbers = [int(part) for part in found[0].split(".")] if found else []
    return numbers + [0] * (3 - len(numbers))
