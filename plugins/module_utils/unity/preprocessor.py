"""What the real preprocessor, with the real flags, hands to the compiler for one file."""

from __future__ import annotations

import functools
import os
import re
import subprocess
import sys
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Mapping, NamedTuple, Sequence

# __COUNTER__ runs on from file to file. Held at this value, it leaves the names that are made from it alike.
COUNTER = "1987654321"

_FLAGS = (
    "-E",
    "-dI",  # shows an #include even where a guard skips it, so that a file is always cut at the same places
    "-w",
    "-ftrack-macro-expansion=0",
    "-fno-working-directory",
    "-U__COUNTER__",
    f"-D__COUNTER__={COUNTER}",
)
_MARKER = re.compile(r'\n#(?: \d+ "(.*)"(.*)|include.*)')
_ESCAPE = re.compile(r"\\(.)")


@dataclass(frozen=True)
class Command:
    """A compiler with its flags, but with no source, no output and no -c."""

    words: tuple[str, ...]
    folder: Path

    @classmethod
    def of(cls, words: Sequence[str], folder: Path) -> Command:
        """Make one from a command that compiles, and that lacks its source and output already."""
        return cls(tuple(word for word in words if word not in ("ccache", "-c", "-o", "-MD", "-MMD")), folder)


class Piece(NamedTuple):
    """A file's text from one #include to the next."""

    file: str
    system: bool  # found in one of the compiler's own folders, or by -isystem
    first: bool  # of this reading of the file
    text: str


@dataclass(frozen=True)
class Preprocessed:
    pieces: tuple[Piece, ...]
    files: frozenset[str]  # all that were read, with or without any text
    failed: bool = False

    def texts_under(self, folder: Path) -> dict[str, int]:
        """For each file in the folder that was read, a hash of the text that it gave the first time."""
        start = os.path.realpath(folder) + "/"
        found: dict[str, int] = {}
        read_again = set()
        for piece in self.pieces:
            if piece.first and piece.file in found:
                read_again.add(piece.file)
            if piece.file.startswith(start) and piece.file not in read_again:
                found[piece.file] = hash((found.get(piece.file, 0), piece.text))
        return found


def preprocess(command: Command, source: Path, environment: Mapping[str, str]) -> Preprocessed:
    words = [*command.words, *_FLAGS, str(source)]
    done = subprocess.run(words, cwd=command.folder, env=environment, capture_output=True, check=False)
    output = read_output(os.fsdecode(done.stdout), source, command.folder)
    return replace(output, failed=done.returncode != 0)


def read_output(output: str, source: Path, folder: Path) -> Preprocessed:
    """Cut the output at its line markers. Flag 1 enters a file, 2 returns from one, and 3 marks a system header."""
    parts = _MARKER.split("\n" + output)
    pieces: list[Piece] = []
    # The files that are open. A #line changes the name in the markers, but not the file.
    stack = [Piece(os.path.realpath(source), system=False, first=True, text="")]
    files = {stack[0].file}
    lines: list[str] = []

    def end_piece() -> None:
        if lines:
            file, system, first, _ = stack[-1]
            pieces.append(Piece(file, system, first, sys.intern("\n".join(lines))))
            stack[-1] = Piece(file, system, False, "")
            lines.clear()

    for name, flags, text in zip(parts[1::3], parts[2::3], parts[3::3]):
        if name is None:
            end_piece()
        elif "1" in flags:
            end_piece()
            stack.append(Piece(_real_path(name, folder), system="3" in flags, first=True, text=""))
            files.add(stack[-1].file)
        elif "2" in flags and len(stack) > 1:
            end_piece()
            stack.pop()
        stripped = text.strip()
        if stripped:
            lines.append(stripped)
    end_piece()
    return Preprocessed(tuple(pieces), frozenset(files))


@functools.lru_cache(maxsize=None)
def _real_path(quoted: str, folder: Path) -> str:
    return os.path.realpath(folder / _ESCAPE.sub(r"\1", quoted))
