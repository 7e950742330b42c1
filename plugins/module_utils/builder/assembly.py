"""Laying out a distribution from store entries, and packing it."""

from __future__ import annotations

import os
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Dict, List

from .. import archives, trees
from ..errors import CrossfleetError
from ..files import replacing
from .planned import HIDDEN, PRIVATE
from .store import Store


@dataclass(frozen=True)
class Copy:
    entry: str
    pattern: str  # within the entry
    to: str = "."

    def matches(self, entry_folder: Path) -> list[Path]:
        found = sorted(entry_folder.glob(self.pattern))
        if not found:
            raise CrossfleetError(
                f"The stack ships {self.pattern} of {self.entry}, whose build made no such file. "
                "Use a version of that library that has it."
            )
        return found


@dataclass(frozen=True)
class Layout:
    folder: str  # the archive's one top folder
    copies: List[Copy]
    texts: Dict[str, str]  # files to write. One that starts with #! is made executable


def assemble(store: Store, layout: Layout, archive: Path) -> None:
    with store.scratch() as scratch:
        top = scratch / layout.folder
        for rule in layout.copies:
            matches = rule.matches(store.use(rule.entry))
            (top / rule.to).mkdir(parents=True, exist_ok=True)
            for match in matches:
                copy = top / rule.to / match.name
                if match.is_dir() and not match.is_symlink():
                    shutil.copytree(match, copy, symlinks=True, dirs_exist_ok=True)
                else:
                    shutil.copy(match, copy, follow_symlinks=False)
        for name, text in layout.texts.items():
            (top / name).parent.mkdir(parents=True, exist_ok=True)
            (top / name).write_text(text, encoding="utf-8")
            (top / name).chmod(0o755 if text.startswith("#!") else 0o644)
        with replacing(archive) as part:
            archives.pack(trees.listing(scratch), part, private=_private(top))


def _private(top: Path) -> set[str]:
    listed = top / HIDDEN / PRIVATE
    names = listed.read_bytes().split(b"\0")[:-1] if listed.exists() else []
    return {f"{top.name}/{os.fsdecode(name)}" for name in names}
