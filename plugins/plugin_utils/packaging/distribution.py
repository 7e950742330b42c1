"""From a packed archive to its manifest."""

from __future__ import annotations

import hashlib
import io
import re
import tarfile
from pathlib import Path, PurePosixPath

from ...module_utils.errors import CrossfleetError
from ...module_utils.files import file_sha256, value_sha256
from ..manifest import Archive, Check, Entry, Manifest, manifest_path, read_manifest
from ..planning.plan import Distribution
from ..run import builds
from ..run.builds import Provenance
from . import elf

# Elsewhere in an app, an ELF file may be data, such as firmware.
_LOADED = r"(bin|lib|libexec|runtime)/[^/]+"


def paths(output_dir: Path, planned: Distribution) -> tuple[Path, Path, Path]:
    """Where a distribution's manifest, archive and bill of materials lie."""
    manifest = manifest_path(output_dir, planned.stack, planned.target.name)
    return manifest, manifest.with_suffix(".tar.gz"), manifest.with_suffix(".cdx.json")


def exists(output_dir: Path, planned: Distribution) -> bool:
    path, archive, sbom = paths(output_dir, planned)
    if planned.has_tests and not path.with_suffix(builds.TESTS).exists():
        return False
    try:
        manifest = read_manifest(path)
        return manifest.inputs == planned.inputs and file_sha256(archive) == manifest.archive.sha256 and sbom.exists()
    except (CrossfleetError, FileNotFoundError):
        return False


def keep_latest(output_dir: Path, planned: Distribution, provenance: Provenance | None = None) -> bool:
    """Add the build in dist, if there is a whole one, to those that are kept. Say whether anything changed."""
    path, archive, _ = paths(output_dir, planned)
    try:
        manifest = read_manifest(path)
    except CrossfleetError:
        return False
    is_whole = provenance is not None or (archive.exists() and file_sha256(archive) == manifest.archive.sha256)
    return is_whole and builds.keep(path, manifest.release, provenance)


def describe(archive: Path, name: str, planned: Distribution) -> Manifest:
    files: dict[str, Entry] = {}
    binaries = {}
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
            elif path:
                files[path] = Entry("dir")
    shipped = {PurePosixPath(path).name for path in files}
    return Manifest(
        stack=planned.stack,
        target=planned.target.name,
        release=_release(files, planned.checks),
        inputs=planned.inputs,
        archive=Archive(name, planned.layout.folder, file_sha256(archive), archive.stat().st_size),
        needs=elf.needs(binaries, shipped, planned.target, planned.abi, planned.memory_mb),
        checks=planned.checks,
        files=files,
        service=planned.service,
        has_settings=planned.has_settings,
    )


def _release(files: dict[str, Entry], checks: list[Check]) -> str:
    entries = {path: list(entry.hashed.values()) for path, entry in files.items()}
    return value_sha256([entries, [check.hashed for check in checks]])[:16]


def _binary(path: str, data: bytes, planned: Distribution) -> elf.Binary | None:
    if not data.startswith(elf.MAGIC):
        return None
    if planned.app and not re.fullmatch(_LOADED, path):
        return elf.read_if_for(planned.target, data)
    return elf.read(io.BytesIO(data))
