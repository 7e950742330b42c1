"""Packages from Debian and from other apt repositories: choosing their versions, and getting those."""

from __future__ import annotations

import contextlib
import hashlib
import re
import tempfile
import urllib.parse
from dataclasses import dataclass, field
from pathlib import Path
from typing import Callable, ClassVar, List

from .. import apt, debian_control, debian_mirrors, web
from ..apt import AptRepository
from ..commands import capture
from ..errors import CrossfleetError
from ..files import read_json, value_sha256
from ..plain import from_plain
from ..security_updates import DebianPackage
from .base import Network, Origin, Route, cache_downloads, link_from_cache

REMEDY = "Check the network, crossfleet_debian_mirror and, for an app, its packages and suite in crossfleet_apps."
_SECURITY_POOL = "pool/updates/"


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
    source_version: str = ""  # if it differs from its own


@dataclass(frozen=True)
class DebianLibraries(Origin):
    """Packages as they are asked for, before they are locked."""

    debian_libraries: List[str]
    suite: str
    architecture: str
    repositories: List[AptRepository] = field(default_factory=list)
    with_dependencies: bool = True
    kept: str = ""  # a pattern for the packages that are taken, though the builder has its own

    def pins(self) -> list[str]:
        asked = {"debian_libraries": self.debian_libraries, "suite": self.suite, "architecture": self.architecture}
        return [value_sha256(asked)[:40]]

    def describe(self) -> str:
        return f"Debian {self.suite}: {', '.join(self.debian_libraries)}"

    def routes(self, network: Network) -> list[Route]:
        return []

    @property
    def choice_file(self) -> str:
        """The name of the file in an offline folder that lists the packages which were gathered for this request."""
        return f"{self.pins()[0]}.packages.json"

    def choose_offline(self, folder: Path) -> list[LockedPackage]:
        if not (folder / self.choice_file).exists():
            raise CrossfleetError(
                f"The offline folder {folder} lacks the packages of {self.describe()}. Run the gather playbook with "
                "this inventory on a machine with a network and the same system, and copy its folder again."
            )
        return [from_plain(LockedPackage, each) for each in read_json(folder / self.choice_file)]

    def choose(self, network: Network, sources: Path) -> list[LockedPackage]:
        """The versions of today, which the repositories' signatures vouch for. Their files are put in `sources`."""
        try:
            return self._choose(network, sources)
        except CrossfleetError as error:
            raise CrossfleetError(f"{web.without_password(str(error)).rstrip('.')}. {REMEDY}") from None

    def todays_files(self, network: Network, sources: Path) -> list[Path]:
        """For a tool that leaves no trace in what is built, and so need not be locked."""
        return [sources / package.sha256 for package in self.choose(network, sources)]

    def _choose(self, network: Network, sources: Path) -> list[LockedPackage]:
        mirror = apt.debian_mirror(network.debian_mirror)
        sources.mkdir(parents=True, exist_ok=True)
        with contextlib.ExitStack() as stack:
            scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix=".download-", dir=sources)))
            signed = apt.signed(network.apt_state, mirror, self.suite, self.architecture, self.repositories)
            options = stack.enter_context(signed)
            chosen = _to_install(options, self.debian_libraries)
            if self.with_dependencies:
                chosen = debian_control.for_building(chosen, self.debian_libraries, self.kept)
            else:
                chosen = sorted(
                    (each for each in chosen if each.name in self.debian_libraries), key=lambda each: each.name
                )
            if lacking := [each for each in chosen if not (sources / each.sha256).exists()]:
                try:
                    capture(["apt-get", *options, "download", "--", *_exactly(lacking)], cwd=scratch)
                finally:
                    cache_downloads(scratch, [each.sha256 for each in lacking], sources)
            urls = _urls(options, chosen) if self.repositories else []
        return [self._locked(each, sources / each.sha256, urls) for each in chosen]

    def _locked(self, package: debian_control.Package, file: Path, urls: list[str]) -> LockedPackage:
        own = [web.without_password(each.url) for each in self.repositories]
        places = {_place(url) for url in urls}
        return LockedPackage(
            *(package.name, package.version, package.architecture, package.source, package.filename, package.sha256),
            sha1=hashlib.sha1(file.read_bytes()).hexdigest(),
            repository=next((url for url in own if _place(f"{url}/{package.filename}") in places), ""),
            source_version=package.source_version,
        )


@dataclass(frozen=True)
class LockedPackages(Origin):
    """An app's packages, as its lock file has them."""

    remedy: ClassVar[str] = REMEDY

    locked_packages: List[LockedPackage]
    suite: str
    architecture: str
    repository_urls: List[str] = field(default_factory=list)  # as the inventory has them, with their passwords

    def pins(self) -> list[str]:
        return [package.sha256 for package in self.locked_packages]

    def describe(self) -> str:
        return f"{len(self.locked_packages)} locked packages for Debian {self.suite}"

    def of_debian(self) -> list[DebianPackage]:
        own = (package for package in self.locked_packages if not package.repository)
        return [DebianPackage(package.name, package.version, self.suite, self.architecture) for package in own]

    def routes(self, network: Network) -> list[Route]:
        def download(into: Path) -> None:
            mirrors = apt.debian_mirror(network.debian_mirror)
            for package in self.locked_packages:
                if not link_from_cache(package.sha256, into):
                    self._download(package, mirrors, network, into / package.name)

        return [Route(self.describe(), lasts=False, download=download)]

    def _download(self, package: LockedPackage, mirrors: str, network: Network, file: Path) -> None:
        ways: list[tuple[Callable[[str, Path], None], str]] = []
        ways += [(apt.download_file, f"{url}/{package.filename}") for url in self._archives(package, mirrors)]
        if network.snapshot_service and not package.repository:
            ways.append((web.get, f"{network.snapshot_service}/file/{package.sha1}"))
        faults = []
        for get, url in ways:
            try:
                get(url, file)
                return
            except web.FAULTS as error:
                faults.append(web.without_password(str(error)))
        raise CrossfleetError(
            f"{package.name} {package.version} cannot be had ({'; '.join(faults)}). "
            "If a later version has replaced it, run once with -e crossfleet_update_packages=true"
        )

    def _archives(self, package: LockedPackage, mirrors: str) -> list[str]:
        if package.repository:
            with_passwords = {web.without_password(url): url for url in self.repository_urls}
            return [with_passwords.get(package.repository, package.repository)]
        if package.filename.startswith(_SECURITY_POOL):
            return debian_mirrors.security_candidates(mirrors, self.suite)
        return list(debian_mirrors.candidates(mirrors, self.suite))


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
