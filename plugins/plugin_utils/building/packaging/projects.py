"""What the output folder keeps of users' builds beside an archive: their records, and an app's debug symbols."""

from __future__ import annotations

import shutil
import tempfile
from pathlib import Path

from ....module_utils import archives
from ....module_utils.builder.planned import SYMBOLS
from ....module_utils.builder.record import ProjectRecord
from ....module_utils.errors import CrossfleetError
from ....module_utils.plain import from_plain, to_plain
from ...output import builds
from ...output.folder import DistributionFiles
from ...output.stored import read_stored, write_stored


def write_records(manifest: Path, records: dict[str, ProjectRecord]) -> None:
    write_stored(DistributionFiles(manifest).project_records, {"records": to_plain(records)})


def read_records(manifest: Path) -> dict[str, ProjectRecord]:
    """The builds' records, by their store entries. If the file is lost, the distribution is packed again."""
    try:
        stored = read_stored(DistributionFiles(manifest).project_records)
        return from_plain(dict[str, ProjectRecord], stored["records"])
    except (CrossfleetError, FileNotFoundError):
        return {}


def keep_symbols(archive: Path, manifest: Path, release: str) -> None:
    folder = builds.symbols_folder(manifest, release)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".") as scratch:
        archives.unpack(archive, Path(scratch), "The archive of debug symbols")
        shutil.rmtree(folder, ignore_errors=True)
        Path(scratch, SYMBOLS).rename(folder)
