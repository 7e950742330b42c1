"""What a builder has: packages, compilers, cores and memory."""

from __future__ import annotations

import functools
import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Dict, List, Mapping, Sequence

from ..commands import capture
from ..errors import CrossfleetError
from ..toolchain.own import OwnToolchain
from ..toolchain.target import Target, ToolchainFacts

MB_PER_JOB = 2048
RUNTIME = ("libc6", "libstdc++6", "libgcc-s1")
# By the builder's architecture. For its own, the compiler is plain g++, and in Debian 12 no package has this name.
_NATIVE_COMPILERS = {"arm64": "g++-aarch64-linux-gnu", "armhf": "g++-arm-linux-gnueabihf"}
_ALTERNATIVE_PACKAGES = {"qemu-user": "qemu-user-static"}


@dataclass(frozen=True)
class Builder:
    architecture: str
    cache: Path
    jobs: int
    missing: List[str]  # of the packages that were asked about
    toolchains: Dict[str, ToolchainFacts]  # by target


@dataclass(frozen=True)
class BuilderHealth:
    is_cache_writable: bool
    free_mb: int  # on the cache's disk
    memory_mb: int
    has_sudo: bool  # or is root


def condition(cache: Path) -> BuilderHealth:
    nearest = next(folder for folder in (cache, *cache.parents) if folder.exists())
    return BuilderHealth(
        is_cache_writable=nearest.is_dir() and os.access(nearest, os.W_OK),
        free_mb=shutil.disk_usage(nearest).free >> 20,
        memory_mb=available_mb(),
        has_sudo=os.geteuid() == 0 or bool(shutil.which("sudo")),
    )


def describe(cache: Path, wanted: Sequence[str], targets: Sequence[Target]) -> Builder:
    installed = packages()
    own_architecture = architecture()
    return Builder(
        architecture=own_architecture,
        cache=cache,
        jobs=local_jobs(),
        missing=missing(wanted, installed, own_architecture),
        toolchains={target.name: toolchain(target, installed, cache) for target in targets},
    )


def emulator(machine: str) -> str:
    return shutil.which(f"qemu-{machine}-static") or shutil.which(f"qemu-{machine}") or ""


def packages() -> dict[str, str]:
    """The version of each installed package."""
    try:
        table = capture(["dpkg-query", "--show", "--showformat=${db:Status-Status} ${Package} ${Version}\n"])
    except CrossfleetError as error:
        raise CrossfleetError(
            f"A builder must run Debian or Ubuntu ({error}). Name one in the group `builders`."
        ) from None
    return dict(re.findall(r"^installed (\S+) (\S+)$", table, re.MULTILINE))


@functools.lru_cache(maxsize=None)
def architecture() -> str:
    """The builder's architecture, by Debian's name."""
    return capture(["dpkg", "--print-architecture"]).strip()


def missing(wanted: Sequence[str], installed: Mapping[str, str], builder_architecture: str) -> list[str]:
    native = _NATIVE_COMPILERS.get(builder_architecture)
    names = dict.fromkeys("g++" if name == native else name for name in wanted)
    compilers = {name for name in wanted if name.startswith("g++-")}
    if compilers == {native}:  # the board's programs run as they are
        names.pop("qemu-user", None)
    return [name for name in names if name not in installed and _ALTERNATIVE_PACKAGES.get(name) not in installed]


def toolchain(target: Target, installed: Mapping[str, str], cache: Path) -> ToolchainFacts:
    tools = OwnToolchain(target, cache)
    own = tools.facts() if target.is_own else None
    if target.is_own and not own:
        return ToolchainFacts()
    try:
        if target.sysroot:
            runtime = {}
        elif target.toolchain and own:
            runtime = dict(zip(RUNTIME, (own.glibc, own.gcc, own.gcc)))
        else:
            suffix = "" if target.architecture == architecture() else f"-{target.architecture}-cross"
            runtime = {name: installed[name + suffix] for name in RUNTIME}
        cross = _versions(tools.prefix if own else f"{target.triplet}-")
        return ToolchainFacts(cross, [*_versions(""), os.uname().machine], runtime, own)
    except (CrossfleetError, KeyError):
        return ToolchainFacts()


def _versions(prefix: str) -> list[str]:
    return [capture([prefix + tool, "--version"]).splitlines()[0] for tool in ("g++", "as")]


def jobs(cores: int, available_mb: int) -> int:
    return max(1, min(cores, available_mb // MB_PER_JOB))


def local_jobs() -> int:
    return jobs(len(os.sched_getaffinity(0)), available_mb())


def available_mb() -> int:
    limits = [
        int(kb) >> 10 for kb in re.findall(r"^MemAvailable: +(\d+)", Path("/proc/meminfo").read_text(), re.MULTILINE)
    ]
    container = Path("/sys/fs/cgroup/memory.max")
    if container.exists():
        limits += [int(size) >> 20 for size in re.findall(r"\d+", container.read_text())]
    return min(limits)
