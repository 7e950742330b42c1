"""The lock file, which holds each app's packages, and the carried runtime's, to their versions and hashes."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from ...module_utils import web
from ...module_utils.errors import CrossfleetError
from ...module_utils.files import read_json, write_json
from ...module_utils.origins.debian_libraries import DebianLibraries, LockedPackage, LockedPackages, with_versions_kept
from ..schema.base import Model, parse
from ..schema.values import DebianName, Sha1, Sha256, rule
from . import runtime


class _Package(Model):
    name: DebianName
    version: str
    architecture: str
    source: str
    filename: Annotated[str, rule(r"[\w.+~%:@/=,-]+", "Give a path below the repository's URL.")]
    sha256: Sha256
    sha1: Sha1
    repository: str = ""
    source_version: str = ""


class _Section(Model):
    """One app's packages for one suite and architecture."""

    asked: list[str]
    repositories: list[str]
    packages: list[_Package]


class _Content(Model):
    format: Literal[1]
    apps: dict[str, dict[str, _Section]]


@dataclass(frozen=True)
class PackageRequest:
    section: str  # of the lock file: an app's name, or the runtime's
    library: str  # that holds the packages
    target: str
    wanted: DebianLibraries

    @property
    def title(self) -> str:
        return "the carried runtime" if self.section == runtime.SECTION else f"the packages of {self.section}"


class LockFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.has_changed = False
        self._apps = _read(path).apps if path.exists() else {}

    def find(self, app: str, wanted: DebianLibraries) -> LockedPackages | None:
        """The packages that were locked for this very request, if any were."""
        section = self._apps.get(app, {}).get(_title(wanted))
        if not section or (section.asked, section.repositories) != (wanted.debian_libraries, _repositories(wanted)):
            return None
        urls = [each.url for each in wanted.repositories]
        return LockedPackages(_packages(section), wanted.suite, wanted.architecture, urls)

    def lock(self, app: str, wanted: DebianLibraries, todays: list[LockedPackage], *, update: bool) -> None:
        """Lock the packages. Those that are locked already keep their versions, unless `update` is set."""
        old = self._apps.get(app, {}).get(_title(wanted))
        chosen = with_versions_kept(_packages(old) if old and not update else [], todays)
        packages = [_Package(**vars(each)) for each in chosen]
        new = _Section(asked=wanted.debian_libraries, repositories=_repositories(wanted), packages=packages)
        self._apps.setdefault(app, {})[_title(wanted)] = new
        if new != old:
            self.has_changed = True

    def write(self) -> None:
        apps = {app: dict(sorted(sections.items())) for app, sections in sorted(self._apps.items())}
        write_json(self.path, _Content(format=1, apps=apps).model_dump(exclude_defaults=True))


def _read(path: Path) -> _Content:
    remedy = "Restore it, or delete it to lock today's versions."
    try:
        return parse(_Content, read_json(path), path.name)
    except (ValueError, RecursionError, CrossfleetError) as error:
        raise CrossfleetError(f"The lock file {path} is damaged, as by a merge: {error}\n{remedy}") from None


def _title(wanted: DebianLibraries) -> str:
    return f"{wanted.suite} {wanted.architecture}"


def _repositories(wanted: DebianLibraries) -> list[str]:
    return [" ".join([web.without_password(each.url), each.suite, *each.components]) for each in wanted.repositories]


def _packages(section: _Section) -> list[LockedPackage]:
    return [LockedPackage(**each.model_dump()) for each in section.packages]
