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


def family_of(stack: str, records: dict[str, ProjectRecord]) -> str:
    """The family of boards for which the builds are, if any has asked for the model."""
    families = sorted({record.family for record in records.values() if record.family})
    if len(families) > 1:
        raise CrossfleetError(
            f"Parts of {stack} are built for {' and for '.join(families)} boards, so no board could run it. "
            "Give the app and its libraries the same imitate_board."
        )
    return next(iter(families), "")


def keep_symbols(archive: Path, manifest: Path, release: str) -> None:
    folder = builds.symbols_folder(manifest, release)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".") as scratch:
        archives.unpack(archive, Path(scratch), "The archive of debug symbols")
        shutil.rmtree(folder, ignore_errors=True)
        Path(scratch, SYMBOLS).rename(folder)
