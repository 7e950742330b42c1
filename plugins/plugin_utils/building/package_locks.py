"""The lock file, which holds each app's packages, the carried runtime and Debian's tools to their versions and hashes.

Format 2 adds `python`. A file that has no such part is written as format 1, which every release reads.
"""

from __future__ import annotations

import dataclasses
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from ...module_utils import web
from ...module_utils.builder.python.resolution import Resolution
from ...module_utils.errors import CrossfleetError
from ...module_utils.files import read_json, write_json
from ...module_utils.origins.debian_libraries import DebianLibraries, LockedPackage, LockedPackages, with_versions_kept
from ...module_utils.origins.python import Supply
from ...module_utils.plain import from_plain
from ..schema.base import Field, Model, parse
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


class _Distribution(Model):
    name: Annotated[str, rule(r"[a-z0-9][a-z0-9.+-]*", "Give a distribution's name.")]
    version: Annotated[str, rule(r"[\w.!+-]*", "Give a version.")]
    supply: Supply
    url: str = ""
    sha256: Sha256 | Literal[""] = ""
    commit: Sha1 | Literal[""] = ""
    path: str = ""
    package: str = ""
    modules: list[str] = Field([])


class _Build(Model):
    compiles: bool
    needs: list[_Distribution]


class _PythonSection(Model):
    """One app's distributions for one suite and architecture."""

    asked: str  # a hash of its requirements
    python: str
    release: list[_Distribution]
    tests: list[_Distribution] = Field([])
    builds: dict[str, _Build] = Field({})
    builder: str = ""


class _Content(Model):
    format: Literal[1, 2]
    apps: dict[str, dict[str, _Section]]
    python: dict[str, dict[str, _PythonSection]] = Field({})


@dataclass(frozen=True)
class PackageRequest:
    section: str  # of the lock file: an app's name, or the runtime's
    library: str  # that holds the packages
    target: str
    wanted: DebianLibraries

    @property
    def title(self) -> str:
        if self.section == runtime.SECTION:
            return "the carried runtime"
        return f"the packages of {self.section.lstrip('_')}"


class LockFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.has_changed = False
        content = _read(path) if path.exists() else _Content(format=1, apps={})
        self._apps, self._python = content.apps, dict(content.python)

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

    def find_python(self, app: str, wanted: DebianLibraries) -> tuple[str, Resolution]:
        """The hash of what was asked for, and what was chosen. Both are empty if nothing is locked."""
        section = self._python.get(app, {}).get(_title(wanted))
        if not section:
            return "", Resolution()
        return section.asked, from_plain(Resolution, section.model_dump(exclude={"asked"}))

    def python_suites(self, app: str, architecture: str) -> list[str]:
        return [title.split()[0] for title in self._python.get(app, {}) if title.split()[1:] == [architecture]]

    def lock_python(self, app: str, wanted: DebianLibraries, asked: str, resolution: Resolution) -> None:
        new = parse(_PythonSection, {"asked": asked, **dataclasses.asdict(resolution)}, "What pip has chosen")
        self.has_changed |= new != self._python.get(app, {}).get(_title(wanted))
        self._python.setdefault(app, {})[_title(wanted)] = new

    def write(self) -> None:
        apps = {app: dict(sorted(sections.items())) for app, sections in sorted(self._apps.items())}
        python = {app: dict(sorted(sections.items())) for app, sections in sorted(self._python.items())}
        content = _Content(format=2 if python else 1, apps=apps, python=python)
        write_json(self.path, content.model_dump(mode="json", exclude_defaults=True))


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
