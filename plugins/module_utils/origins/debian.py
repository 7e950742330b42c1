"""Origins in Debian. A suite changes and at last goes, but the snapshot service keeps each file under its SHA-1."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Dict, Optional

from .. import apt, web
from .base import Network, Origin, Route, link_from_cache


@dataclass(frozen=True)
class DebianSource(Origin):
    """The upstream tarball of a source package."""

    debian_source: str
    suite: str
    sha256: str
    sha1: Optional[str] = None

    def pins(self) -> list[str]:
        return [self.sha256]

    def describe(self) -> str:
        return _describe(self.suite, [self.debian_source])

    def routes(self, network: Network) -> list[Route]:
        mirror = _mirror_route(network, self.suite, "source", [self.debian_source])
        addresses = {self.debian_source: self.sha1} if self.sha1 else {}
        return [mirror, *_snapshot_routes(network, addresses, {self.debian_source: self.sha256})]


@dataclass(frozen=True)
class DebianPackages(Origin):
    """Binary packages, without what they depend on."""

    debian_packages: Dict[str, str]  # each package's SHA-256
    suite: str
    architecture: str
    sha1: Dict[str, str] = field(default_factory=dict)  # of every package, or of none
    needs: Dict[str, str] = field(default_factory=dict)  # the oldest `glibc` and `gcc` that they work with

    def pins(self) -> list[str]:
        return list(self.debian_packages.values())

    def describe(self) -> str:
        return _describe(self.suite, list(self.debian_packages))

    def routes(self, network: Network) -> list[Route]:
        mirror = _mirror_route(network, self.suite, self.architecture, list(self.debian_packages))
        return [mirror, *_snapshot_routes(network, self.sha1, self.debian_packages)]


def _describe(suite: str, names: list[str]) -> str:
    return f"Debian {suite}: {', '.join(names)}"


def _mirror_route(network: Network, suite: str, architecture: str, names: list[str]) -> Route:
    def download(into: Path) -> None:
        mirror = apt.debian_mirror(network.debian_mirror)
        apt.download(network.apt_state, mirror, suite, architecture, names, into)

    return Route(_describe(suite, names), lasts=False, download=download)


def _snapshot_routes(network: Network, sha1_by_name: dict[str, str], sha256_by_name: dict[str, str]) -> list[Route]:
    """One route, or none. A SHA-1 is only an address: what arrives is checked by its SHA-256 like any download."""
    service = network.snapshot_service
    if not service or not sha1_by_name:
        return []

    def download(into: Path) -> None:
        for name, sha1 in sha1_by_name.items():
            if not link_from_cache(sha256_by_name[name], into):
                web.get(f"{service}/file/{sha1}", into / sha1)

    description = f"Debian's snapshots at {web.without_password(service)}: {', '.join(sha1_by_name)}"
    return [Route(description, lasts=True, download=download)]
