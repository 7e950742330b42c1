"""Which packages Debian has a security update for."""

from __future__ import annotations

import subprocess
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Dict, List, Sequence

from . import apt, debian_control
from .commands import capture
from .errors import CrossfleetError
from .files import read_json, value_sha256, write_json
from .plain import from_plain, to_plain


@dataclass(frozen=True)
class DebianPackage:
    name: str
    version: str
    suite: str
    architecture: str  # of the system that it is for, even if it serves all


@dataclass(frozen=True)
class Update:
    package: DebianPackage
    fixed_version: str


@dataclass(frozen=True)
class Updates:
    found: List[Update] = field(default_factory=list)
    unknown: List[str] = field(default_factory=list)  # why nothing can be said of a suite


@dataclass(frozen=True)
class _Index:
    versions: Dict[str, str] = field(default_factory=dict)
    fault: str = ""


def find(state: Path, mirror: str, packages: Sequence[DebianPackage], max_age_seconds: float) -> Updates:
    """An archive that was asked within that time is not asked again."""
    systems = sorted({(package.suite, package.architecture) for package in packages})
    indexes = {system: _index(state, mirror, *system, max_age_seconds) for system in systems}
    fixed = {package: indexes[package.suite, package.architecture].versions.get(package.name) for package in packages}
    found = [
        Update(package, version) for package, version in fixed.items() if version and is_older(package.version, version)
    ]
    return Updates(found, [index.fault for index in indexes.values() if index.fault])


def is_older(one: str, other: str) -> bool:
    command = ["dpkg", "--compare-versions", "--", one, "lt", other]
    return one != other and subprocess.run(command, capture_output=True, check=False).returncode == 0


def _index(state: Path, mirror: str, suite: str, architecture: str, max_age_seconds: float) -> _Index:
    path = state / f"{suite}-security-{architecture}-{value_sha256(mirror)[:8]}.json"
    if path.exists() and 0 <= time.time() - path.stat().st_mtime < max_age_seconds:
        return from_plain(_Index, read_json(path))
    try:
        with apt.signed_security(state, apt.debian_mirror(mirror), suite, architecture) as options:
            index = _Index(_newest(debian_control.parse(capture(["apt-cache", *options, "dumpavail"]))))
    except CrossfleetError as error:
        index = _Index(fault=f"Debian's security updates for {suite} on {architecture} are not known: {error}")
    write_json(path, to_plain(index))
    return index


def _newest(packages: Sequence[debian_control.Package]) -> dict[str, str]:
    versions: dict[str, str] = {}
    for package in packages:
        if package.name not in versions or is_older(versions[package.name], package.version):
            versions[package.name] = package.version
    return versions
