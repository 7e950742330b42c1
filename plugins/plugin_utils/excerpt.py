"""The part of a log that a report keeps."""

from __future__ import annotations

from pathlib import Path

from ..module_utils.test_output.lines import without_colour

HEAD = 2000
TAIL = 6000


def excerpt(path: Path) -> str:
    """The start and the end of a log of any size."""
    size = path.stat().st_size
    with path.open("rb") as log:
        if size <= HEAD + TAIL:
            kept = log.read()
        else:
            head = log.read(HEAD)
            log.seek(size - TAIL)
            kept = head + f"\n[{size - HEAD - TAIL:,} bytes left out]\n".encode() + log.read(TAIL)
    return without_colour(kept.decode(errors="replace"))
