"""A target, and what a builder finds out about its compiler."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Dict, List, Optional, Union

from ..origins.upstream import Url


@dataclass(frozen=True)
class Abi:
    """Two choices on which all the code in a 32-bit program must agree, and which no symbol version shows."""

    time_bits: int  # the width of time_t
    lock_policy: str  # how a shared_ptr guards its counts: "atomic" or "mutex"


@dataclass(frozen=True)
class Folder:
    folder: str  # on the builder


@dataclass(frozen=True)
class Archive:
    archive: Path  # on the controller, which sends it
    sha256: str = ""  # empty until the file has been read


@dataclass(frozen=True)
class DebianSuite:
    suite: str
    packages: List[str]


PartSource = Union[Folder, Archive, Url, DebianSuite]


@dataclass(frozen=True)
class Target:
    name: str
    architecture: str  # by Debian's name
    machine: str  # "arm" or "aarch64"
    processor: str  # for CMake
    triplet: str
    loader: str
    float_abi: str  # "hard" or "soft"
    cpu_architecture: int  # the least that every board of the target has
    cpu_features: List[str]  # those that every board of the target has
    abi: Abi
    flags: str
    link_flags: str
    # Only a user's own target has a base, a toolchain or a sysroot.
    base: str = ""
    toolchain: Optional[PartSource] = None
    sysroot: Optional[PartSource] = None

    @property
    def is_own(self) -> bool:
        return bool(self.base)

    @property
    def uname(self) -> str:
        """What `uname -m` says on its boards."""
        return "aarch64" if self.machine == "aarch64" else f"armv{min(self.cpu_architecture, 7)}l"

    @property
    def parts(self) -> Dict[str, PartSource]:
        given = {"toolchain": self.toolchain, "sysroot": self.sysroot}
        return {kind: source for kind, source in given.items() if source}

    def folder(self, cache: Path) -> Path:
        """Where a builder keeps its toolchain files, and its own tools."""
        return cache / "toolchains" / self.name


@dataclass(frozen=True)
class OwnFacts:
    """What was measured when a user's own target was installed."""

    digest: str  # of all its files
    glibc: str
    gcc: str  # the release of its C++ library
    abi: Abi


@dataclass(frozen=True)
class ToolchainFacts:
    """The versions that decide what a target's compiler makes. All are empty until it is installed."""

    cross: List[str] = field(default_factory=list)
    host: List[str] = field(default_factory=list)  # of the builder's own compiler
    runtime: Dict[str, str] = field(default_factory=dict)  # of the packages that a release carries
    own: Optional[OwnFacts] = None

    def abi(self, target: Target) -> Abi:
        return self.own.abi if self.own else target.abi
