"""From a packed archive to its manifest."""

from __future__ import annotations

import dataclasses
import hashlib
import io
import json
import os
import re
import tarfile
from contextlib import AbstractContextManager
from pathlib import Path, PurePosixPath

from ....module_utils.app_format import BoardsPython
from ....module_utils.builder.planned import BOARDS_PYTHON, HIDDEN, INTERPRETED
from ....module_utils.errors import CrossfleetError
from ....module_utils.files import file_sha256, locked
from ....module_utils.plain import from_plain
from ...manifest import Entry, Manifest, ReleaseArchive, read_manifest, release_hash
from ...output import builds
from ...output.folder import DistributionFiles, OutputFolder
from ..plan import PlannedDistribution
from . import contents, elf
from .contents import ShippedPackage

# Elsewhere in an app, an ELF file may be data, such as firmware.
_LOADED = r"(bin|lib|libexec|runtime)/[^/]+"


def files_of(output_dir: Path, planned: PlannedDistribution) -> DistributionFiles:
    return DistributionFiles(OutputFolder(output_dir).manifest(planned.stack, planned.target.name))


def existing(output_dir: Path, planned: PlannedDistribution) -> Manifest | None:
    """The manifest in dist, if its build is whole and is the planned one. The caller must hold the folder's lock."""
    files = files_of(output_dir, planned)
    lacks_tests = planned.has_tests and not files.tests.exists()
    if lacks_tests or not files.sbom.exists():
        return None
    manifest = _intact_manifest(files.manifest)
    return manifest if manifest and manifest.inputs == planned.inputs else None


def keep_latest(path: Path) -> None:
    """Add the build in dist, if there is a whole one, to those that are kept. It may have been copied there."""
    if manifest := _intact_manifest(path):
        builds.keep(path, manifest.release)


def lock(output_dir: Path) -> AbstractContextManager[int]:
    """Within this block no other run changes dist, or prunes."""
    return locked(OutputFolder(output_dir).dist_lock)


def _intact_manifest(path: Path) -> Manifest | None:
    try:
        manifest = read_manifest(path)
        return manifest if file_sha256(DistributionFiles(path).archive) == manifest.archive.sha256 else None
    except (CrossfleetError, FileNotFoundError):
        return None


def describe(
    archive: Path, name: str, planned: PlannedDistribution, packages: list[ShippedPackage], family: str
) -> Manifest:
    files: dict[str, Entry] = {}
    binaries = {}
    interpreted = []
    python = None
    with tarfile.open(archive, "r|gz") as tar:
        for member in tar:
            path = member.name.partition("/")[2]
            if member.issym():
                files[path] = Entry("link", target=member.linkname)
            elif member.isfile() and (stream := tar.extractfile(member)):
                data = stream.read()
                digest, is_executable = hashlib.sha256(data).hexdigest(), bool(member.mode & 0o100)
                files[path] = Entry("file", digest, len(data), is_executable, private=not member.mode & 0o044)
                if binary := _binary(path, data, planned):
                    binaries[path] = binary
                if path == f"{HIDDEN}/{INTERPRETED}":
                    interpreted = os.fsdecode(data).split("\0")
                if path == f"{HIDDEN}/{BOARDS_PYTHON}":
                    python = from_plain(BoardsPython, json.loads(data))
            elif path:
                files[path] = Entry("dir")
    shipped = {PurePosixPath(path).name for path in files}
    needs = elf.needs(binaries, shipped, planned.target, planned.abi, planned.memory_mb, interpreted)
    return Manifest(
        stack=planned.stack,
        target=planned.target.name,
        release=release_hash(files, planned.checks),
        inputs=planned.inputs,
        archive=ReleaseArchive(name, planned.layout.folder, file_sha256(archive), archive.stat().st_size),
        needs=dataclasses.replace(needs, family=family, python=python),
        checks=planned.checks,
        files=files,
        service=planned.service,
        has_settings=planned.has_settings,
        packages=contents.of_debian(packages, planned.target.architecture),
    )


def _binary(path: str, data: bytes, planned: PlannedDistribution) -> elf.BinaryNeeds | None:
    if not data.startswith(elf.MAGIC):
        return None
    if planned.app and not re.fullmatch(_LOADED, path):
        return elf.read_if_for(planned.target, data)
    return elf.read(io.BytesIO(data))
