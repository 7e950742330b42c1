"""What the output folder keeps of an app's build beside its archive: what it read, its tests and its debug symbols."""

from __future__ import annotations

import shutil
import tempfile
from pathlib import Path

from ...module_utils import archives
from ...module_utils.builder.planned import SYMBOLS
from ...module_utils.builder.project.reads import Reads
from ...module_utils.errors import CrossfleetError
from ...module_utils.plain import from_plain, to_plain
from ..manifest import read_manifest
from ..run import builds
from ..run.stored import read_stored, write_stored

_READS = ".reads.json"


def write_reads(manifest: Path, release: str, reads: Reads) -> None:
    write_stored(manifest.with_suffix(_READS), {"release": release, "reads": to_plain(reads)})


def read_reads(manifest: Path) -> Reads | None:
    """None if they are not known for the release that the manifest has."""
    try:
        stored = read_stored(manifest.with_suffix(_READS))
    except (CrossfleetError, FileNotFoundError):
        return None
    return from_plain(Reads, stored["reads"]) if stored["release"] == read_manifest(manifest).release else None


def keep_symbols(archive: Path, manifest: Path, release: str) -> None:
    folder = builds.symbols_folder(manifest, release)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".") as scratch:
        archives.unpack(archive, Path(scratch), "The archive of debug symbols")
        shutil.rmtree(folder, ignore_errors=True)
        Path(scratch, SYMBOLS).rename(folder)
