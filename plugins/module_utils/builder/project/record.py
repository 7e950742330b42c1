"""What an app's store entry says of its build, beside its files."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import List

from ...files import read_json, write_json
from ...plain import from_plain, to_plain
from .reads import Reads

_NAME = "project.json"


@dataclass(frozen=True)
class ProjectRecord:
    reads: Reads = field(default_factory=Reads)
    notes: List[str] = field(default_factory=list)  # what the user should know

    def write(self, entry: Path) -> None:
        write_json(entry / _NAME, to_plain(self))


def read(entry: Path) -> ProjectRecord:
    """A library's entry has none."""
    return from_plain(ProjectRecord, read_json(entry / _NAME)) if (entry / _NAME).exists() else ProjectRecord()
