"""The builds that the output folder keeps, each with a record of where it came from.

OUTPUT/dist has the latest of each stack and target, and OUTPUT/builds/STACK-TARGET/RELEASE has a copy of each.
"""

from __future__ import annotations

import dataclasses
import re
import shutil
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from ...module_utils.files import replacing
from .stored import read_stored, write_stored

ANCESTOR_DIGITS = 8
MOST_ANCESTORS = 100

_RECORD = ".build.json"
TESTS = ".tests.tar.gz"
_SYMBOLS = ".build-id"  # the name that gdb looks for


@dataclass(frozen=True)
class Provenance:
    version: str = ""
    commit: str = ""
    dirty: bool = False
    branch: str = ""  # if that is what the inventory asked for
    committed: int = 0  # in seconds since 1970
    ancestors: list[str] = field(default_factory=list)  # the nearest commits before it, abbreviated
    ancestors_since: int = 0  # when the oldest of all those was committed


@dataclass(frozen=True)
class BuildRecord:
    release: str
    built: str  # in ISO 8601
    version: str = ""
    commit: str = ""
    dirty: bool = False
    branch: str = ""
    committed: int = 0
    ancestors: list[str] = field(default_factory=list)
    ancestors_since: int = 0
    earlier_versions: list[str] = field(default_factory=list)  # that gave the very same release

    @property
    def versions(self) -> list[str]:
        return list(filter(None, [self.version, *self.earlier_versions]))


@dataclass(frozen=True)
class Build:
    manifest: Path
    release: str
    record: BuildRecord | None  # crossfleet 1.0.0 wrote none

    @classmethod
    def at(cls, manifest: Path, release: str) -> Build:
        path = manifest.with_suffix(_RECORD)
        record = BuildRecord(**read_stored(path)) if path.exists() else None
        return cls(manifest, release, record if record and record.release == release else None)

    @property
    def built(self) -> str:
        return self.record.built if self.record else _when(self.manifest)

    @property
    def versions(self) -> list[str]:
        return self.record.versions if self.record else []

    def version_for(self, name: str = "") -> str:
        """What to call it, when it was asked for by this name."""
        return name if name in self.versions else self.record.version if self.record else ""


def is_named(name: str, release: str, versions: Collection[str]) -> bool:
    is_hash = re.fullmatch(r"[0-9a-fA-F]{7,16}", name) and release.startswith(name.lower())
    return bool(is_hash) or name in versions


def kept_builds(latest: Path) -> list[Build]:
    """Those of one stack and target, given the path of its manifest in dist. The newest comes first."""
    builds = [Build.at(path, path.parent.name) for path in _shelf(latest).glob(f"*/{latest.name}")]
    return sorted(builds, key=lambda build: build.built, reverse=True)


def kept_manifest(latest: Path, release: str) -> Path:
    return _shelf(latest) / release / latest.name


def keep(latest: Path, release: str, provenance: Provenance | None = None) -> bool:
    """Copy the build in dist to those that are kept, and write its record. Say whether anything changed."""
    copy = kept_manifest(latest, release)
    is_new = not copy.exists() or copy.read_bytes() != latest.read_bytes()
    if is_new:
        # The manifest, which makes it count, comes last.
        for suffix in (".tar.gz", ".cdx.json", TESTS, _RECORD, ".json"):
            if latest.with_suffix(suffix).exists() and not (suffix == _RECORD and copy.exists()):
                with replacing(copy.with_suffix(suffix)) as scratch:
                    shutil.copy2(latest.with_suffix(suffix), scratch)
    if provenance is None:
        return is_new
    builds = [Build.at(path, release) for path in (copy, latest)]
    earlier = [version for version in builds[0].versions if version != provenance.version]
    record = BuildRecord(release, _when(latest), **dataclasses.asdict(provenance), earlier_versions=earlier)
    outdated = [build for build in builds if build.record != record]
    for build in outdated:
        write_stored(build.manifest.with_suffix(_RECORD), dataclasses.asdict(record))
    return is_new or bool(outdated)


def symbols_folder(latest: Path, release: str) -> Path:
    return _shelf(latest) / release / _SYMBOLS


def find_symbols(output_dir: Path, build_id: str) -> Path | None:
    return next(output_dir.glob(f"builds/*/*/{_SYMBOLS}/{build_id[:2]}/{build_id[2:]}.debug"), None)


def find_tests(latest: Path, release: str) -> Path | None:
    kept = _shelf(latest) / release / latest.with_suffix(TESTS).name
    return kept if kept.exists() else None


def discard(build: Build) -> None:
    build.manifest.unlink()
    shutil.rmtree(build.manifest.parent)


def _shelf(latest: Path) -> Path:
    return latest.parents[1] / "builds" / latest.stem


def _when(manifest: Path) -> str:
    return datetime.fromtimestamp(manifest.stat().st_mtime, UTC).isoformat(timespec="milliseconds")
