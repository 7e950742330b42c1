"""An app's packages, from Debian and from other apt repositories: choosing their versions, and getting those."""

from __future__ import annotations

import contextlib
import hashlib
import os
import re
import tempfile
import urllib.parse
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar, List

from .. import apt, debian_control, debian_mirrors, web
from ..apt import Repository
from ..commands import capture
from ..errors import CrossfleetError
from ..files import file_sha256, value_sha256
from .base import Network, Origin, Route

REMEDY = "Check the network, and the app's packages and suite in crossfleet_apps."


@dataclass(frozen=True)
class LockedPackage:
    name: str
    version: str
    architecture: str
    source: str
    filename: str  # below its repository's URL
    sha256: str
    sha1: str  # its address at Debian's snapshot service
    repository: str = ""  # the URL of one that is not Debian's, without a password


@dataclass(frozen=True)
class DebianLibraries(Origin):
    """An app's packages, before they are locked. An offline folder of 1.0.0 has them as one archive."""

    debian_libraries: List[str]
    suite: str
    architecture: str
    repositories: List[Repository] = field(default_factory=list)

    pinned_by_checksum: ClassVar[bool] = False

    def pins(self) -> list[str]:
        asked = {"debian_libraries": self.debian_libraries, "suite": self.suite, "architecture": self.architecture}
        return [value_sha256(asked)[:40]]

    def describe(self) -> str:
        return f"Debian {self.suite}: {', '.join(self.debian_libraries)}"

    def routes(self, network: Network) -> list[Route]:
        return []

    def choose(self, network: Network, sources: Path) -> list[LockedPackage]:
        """The versions of today, which the repositories' signatures vouch for. Their files are put in `sources`."""
        try:
            return self._choose(network, sources)
        except CrossfleetError as error:
            raise CrossfleetError(f"{web.without_password(str(error)).rstrip('.')}. {REMEDY}") from None

    def _choose(self, network: Network, sources: Path) -> list[LockedPackage]:
        mirror = apt.debian_mirror(network.debian_mirror)
        sources.mkdir(parents=True, exist_ok=True)
        with contextlib.ExitStack() as stack:
            scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix=".download-", dir=sources)))
            signed = apt.signed(network.apt_state, mirror, self.suite, self.architecture, self.repositories)
            options = stack.enter_context(signed)
            chosen = debian_control.for_building(_to_install(options, self.debian_libraries), self.debian_libraries)
            if lacking := [each for each in chosen if not (sources / each.sha256).exists()]:
                capture(["apt-get", *options, "download", "--", *_exactly(lacking)], cwd=scratch)
            for path in scratch.iterdir():
                path.replace(sources / file_sha256(path))
            urls = _urls(options, chosen) if self.repositories else []
        return [self._locked(each, sources / each.sha256, urls) for each in chosen]

    def _locked(self, package: debian_control.Package, file: Path, urls: list[str]) -> LockedPackage:
        own = [web.without_password(each.url) for each in self.repositories]
        places = {_place(url) for url in urls}
        return LockedPackage(
            *(package.name, package.version, package.architecture, package.source, package.filename, package.sha256),
            sha1=hashlib.sha1(file.read_bytes()).hexdigest(),
            repository=next((url for url in own if _place(f"{url}/{package.filename}") in places), ""),
        )


@dataclass(frozen=True)
class LockedPackages(Origin):
    """An app's packages, as its lock file has them."""

    locked_packages: List[LockedPackage]
    suite: str
    architecture: str
    repository_urls: List[str] = field(default_factory=list)  # as the inventory has them, with their passwords

    def pins(self) -> list[str]:
        return [package.sha256 for package in self.locked_packages]

    def describe(self) -> str:
        return f"{len(self.locked_packages)} locked packages for Debian {self.suite}"

    def routes(self, network: Network) -> list[Route]:
        def download(into: Path) -> None:
            for package in self.locked_packages:
                kept = into.parent / package.sha256
                if kept.exists() and file_sha256(kept) == package.sha256:
                    os.link(kept, into / package.name)
                else:
                    self._download(package, network, into / package.name)

        return [Route(self.describe(), lasts=False, download=download)]

    def _download(self, package: LockedPackage, network: Network, file: Path) -> None:
        faults = []
        for url in self._addresses(package, network):
            try:
                apt.download_file(url, file)
                return
            except CrossfleetError as error:
                faults.append(web.without_password(str(error)))
        raise CrossfleetError(
            f"{package.name} {package.version} cannot be had ({'; '.join(faults)}). "
            "If a later version has replaced it, run once with -e crossfleet_update_packages=true"
        )

    def _addresses(self, package: LockedPackage, network: Network) -> list[str]:
        if package.repository:
            with_passwords = {web.without_password(url): url for url in self.repository_urls}
            return [f"{with_passwords.get(package.repository, package.repository)}/{package.filename}"]
        mirrors = debian_mirrors.candidates(apt.debian_mirror(network.debian_mirror), self.suite)
        addresses = [f"{mirror}/{package.filename}" for mirror in mirrors]
        snapshots = network.debian_snapshot.strip().rstrip("/")
        if snapshots and not debian_mirrors.is_mirror_only():
            addresses.append(f"{snapshots}/file/{package.sha1}")
        return addresses


def _to_install(options: list[str], names: list[str]) -> list[debian_control.Package]:
    # Without the last option apt reads an unknown name with a dot in it as a pattern, and takes all that match.
    simulate = ["install", "--simulate", "--no-install-recommends", "-oAPT::Cmd::Pattern-Only=true"]
    said = capture(["apt-get", *options, *simulate, "--", *names])
    exactly = [f"{name}={version}" for name, version in re.findall(r"(?m)^Inst (\S+) \((\S+)", said)]
    described = debian_control.parse(capture(["apt-cache", *options, "show", "--", *exactly]))
    return list({package.name: package for package in reversed(described)}.values())


def _exactly(packages: list[debian_control.Package]) -> list[str]:
    return [f"{package.name}={package.version}" for package in packages]


def _urls(options: list[str], packages: list[debian_control.Package]) -> list[str]:
    if not packages:
        return []
    said = capture(["apt-get", *options, "download", "--print-uris", "--", *_exactly(packages)], cwd=Path("/"))
    return re.findall(r"(?m)^'(\S+)'", said)


def _place(url: str) -> tuple[str | None, int | None, Path]:
    parts = urllib.parse.urlsplit(url)
    return parts.hostname, parts.port, Path(urllib.parse.unquote(parts.path))


def with_versions_kept(old: list[LockedPackage], new: list[LockedPackage]) -> list[LockedPackage]:
    """`new`, but with the old versions. Packages of one source must agree, so a source that gains one moves whole."""
    locked = {package.name: package for package in old}
    moving = {package.source for package in new if package.name not in locked}
    moving |= {each.source for each in new if each.name in locked and locked[each.name].repository != each.repository}
    return [package if package.source in moving else locked[package.name] for package in new]
