"""The builds as the registry's log has them. Every name that becomes a path is checked here."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from pydantic import TypeAdapter

from ..fleet.lineage import Lineage
from ..fleet.revisions import HASH
from ..manifest import Manifest
from ..output.builds import Build, BuildRecord
from ..output.folder import SYMBOLS_FOLDER, DistributionFiles, distribution_name
from ..output.record import Topic
from ..registry.fetching import SharedFiles
from ..registry.log import Log

_NAME = r"\w[\w.+-]{0,200}"
_SYMBOLS = rf"{re.escape(SYMBOLS_FOLDER)}/[0-9a-f]{{2}}/[0-9a-f]{{1,126}}\.debug"


@dataclass(frozen=True)
class SharedBuild:
    name: str  # STACK-TARGET
    record: BuildRecord  # with no earlier versions, which are in VERSIONS
    files: SharedFiles

    @property
    def release(self) -> str:
        return self.record.release

    @property
    def key(self) -> str:
        return key_of(self.name, self.release)

    @property
    def manifest_name(self) -> str:
        return f"{self.name}.json"

    @property
    def lineage(self) -> Lineage:
        return Lineage.of(Build(Path(self.manifest_name), self.release, self.record))

    @property
    def hashes(self) -> set[str]:
        return {blob.sha256 for blob in (*self.files.kept.values(), *self.files.datasets.values())}


BUILDS = Topic("builds", SharedBuild)  # by STACK-TARGET/RELEASE. One that was pruned stays as a dropped value
VERSIONS = Topic("versions", bool)  # by that key, a slash, and a version that has given this release

_BUILD = TypeAdapter(SharedBuild)


def key_of(name: str, release: str) -> str:
    return f"{name}/{release}"


def shared_builds(log: Log) -> dict[str, SharedBuild]:
    builds = {}
    for key, (_, value) in log.stamped(BUILDS).items():
        if value is None:
            continue
        try:
            builds[key] = _BUILD.validate_python(value)
            _check(key, builds[key])
        except ValueError as error:
            raise log.malformed("the build", key, error) from None
    return builds


def shared_versions(log: Log) -> dict[str, list[str]]:
    """By a build's key, the newest first."""
    versions = defaultdict(list)
    for key in sorted(log.items(VERSIONS), key=lambda key: (-log.stamp(VERSIONS, key), key)):
        name, _, rest = key.partition("/")
        release, _, version = rest.partition("/")
        versions[key_of(name, release)].append(version)
    return versions


def latest_of_each(builds: list[SharedBuild]) -> dict[str, SharedBuild]:
    """By STACK-TARGET, the last that was built, of those whose commit no other build's descends from.

    So a clone that is behind does not take the team back, however late it builds.
    """
    by_name = defaultdict(list)
    for build in builds:
        by_name[build.name].append((build.lineage, build))
    latest = {}
    for name, own in by_name.items():
        own.sort(key=lambda pair: (-pair[0].built, pair[1].release))
        heads = (build for lineage, build in own if not any(other.descends_from(lineage) for other, _ in own))
        latest[name] = next(heads, own[0][1])  # there is none only if commits' dates contradict their order
    return latest


def datasets_of(manifest: Manifest) -> set[str]:
    return {run.dataset for check in manifest.checks for run in check.models if run.dataset}


def is_manifest_of(manifest: Manifest, build: SharedBuild) -> bool:
    archive = DistributionFiles(Path(build.manifest_name)).archive.name
    blob = build.files.kept[archive]
    return (
        (distribution_name(manifest.stack, manifest.target), manifest.release) == (build.name, build.release)
        and (manifest.archive.name, manifest.archive.sha256, manifest.archive.size) == (archive, blob.sha256, blob.size)
        and all(re.fullmatch(_NAME, str(name)) for name in (manifest.archive.folder, *datasets_of(manifest)))
    )


def _check(key: str, build: SharedBuild) -> None:
    if key != build.key or not re.fullmatch(f"{_NAME}/{HASH}", key):
        raise ValueError("it is not named as a build is")
    if not datetime.fromisoformat(build.record.built).tzinfo:
        raise ValueError("its time has no zone")
    files = DistributionFiles(Path(build.manifest_name))
    required = {files.manifest.name, files.archive.name}
    if not required <= build.files.kept.keys():
        raise ValueError("it lacks its manifest or its archive")
    others = build.files.kept.keys() - required - {files.sbom.name, files.tests.name}
    if not all(re.fullmatch(_SYMBOLS, name) for name in others):
        raise ValueError("it has a file that no build has")
    if not all(re.fullmatch(_NAME, name) for name in build.files.datasets):
        raise ValueError("it has a dataset whose name is a path")
