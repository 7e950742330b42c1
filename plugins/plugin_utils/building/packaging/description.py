"""From a packed archive to its manifest."""

from __future__ import annotations

import dataclasses
import hashlib
import json
import os
import re
import tarfile
from pathlib import Path, PurePosixPath

from ....module_utils.app_format import BoardsPython
from ....module_utils.builder.planned import BOARDS_PYTHON, HIDDEN, INTERPRETED
from ....module_utils.files import file_sha256
from ....module_utils.plain import from_plain
from ...manifest import Entry, Manifest, ReleaseArchive, release_hash
from ..plan import PlannedDistribution
from . import contents, elf
from .contents import ShippedPackage

# Elsewhere in an app, an ELF file may be data, such as firmware.
_LOADED = r"(bin|lib|libexec|runtime)/[^/]+"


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
        return elf.read_if_for(planned.target, path, data)
    return elf.read(planned.target, path, data)
