"""Remembers the preprocessor's output and the verdicts from one build of a library to the next."""

from __future__ import annotations

import functools
from pathlib import Path
from typing import Any, Iterable

from ..files import file_sha256, read_json, value_sha256, write_json
from .preprocessor import Piece, Preprocessed

# Raise this when a change to the comparison can change a verdict, or one to the grouping a batch.
VERSION = 1


class Memo:
    """An entry holds while every file that was read for it is unchanged. Only what a build has used is saved."""

    def __init__(self, path: Path, circumstances: Any) -> None:
        """`circumstances` is a JSON value with all else that the entries depend on."""
        self._path = path
        self._circumstances = value_sha256([VERSION, circumstances])
        self._digest = functools.lru_cache(maxsize=None)(_digest)
        self._outputs: dict[str, tuple[str, Preprocessed]] = {}
        self._verdicts: dict[str, dict[int, str]] = {}
        self._used: set[str] = set()
        if path.exists():
            self._load(read_json(path))

    def output(self, key: str) -> Preprocessed | None:
        if key not in self._outputs:
            return None
        stamp, output = self._outputs[key]
        if stamp != self.stamp(output.files):
            return None
        self._used.add(key)
        return output

    def keep_output(self, key: str, output: Preprocessed) -> None:
        self._outputs[key] = (self.stamp(output.files), output)
        self._used.add(key)

    def verdict(self, key: str) -> dict[int, str] | None:
        self._used.add(key)
        return self._verdicts.get(key)

    def keep_verdict(self, key: str, verdict: dict[int, str]) -> None:
        self._verdicts[key] = verdict

    def stamp(self, files: Iterable[str]) -> str:
        return value_sha256([self._digest(file) for file in sorted(files)])

    def save(self) -> None:
        """Pieces and file names are written once, and then given by their number."""
        pieces: dict[Piece, int] = {}
        files: dict[str, int] = {}
        outputs = {}
        for key in self._used & self._outputs.keys():
            stamp, output = self._outputs[key]
            piece_numbers = [pieces.setdefault(piece, len(pieces)) for piece in output.pieces]
            file_numbers = [files.setdefault(file, len(files)) for file in output.files]
            outputs[key] = [stamp, _words(piece_numbers), _words(file_numbers)]
        saved = {
            "circumstances": self._circumstances,
            "pieces": list(pieces),
            "files": list(files),
            "outputs": outputs,
            "verdicts": {key: self._verdicts[key] for key in self._used & self._verdicts.keys()},
        }
        write_json(self._path, saved)

    def _load(self, saved: dict[str, Any]) -> None:
        if saved["circumstances"] != self._circumstances:
            return
        pieces = [Piece(*fields) for fields in saved["pieces"]]
        for key, (stamp, piece_numbers, file_numbers) in saved["outputs"].items():
            own_pieces = tuple(pieces[int(number)] for number in piece_numbers.split())
            own_files = frozenset(saved["files"][int(number)] for number in file_numbers.split())
            self._outputs[key] = (stamp, Preprocessed(own_pieces, own_files))
        for key, verdict in saved["verdicts"].items():
            self._verdicts[key] = {int(number): reason for number, reason in verdict.items()}


def _words(numbers: Iterable[int]) -> str:
    return " ".join(map(str, numbers))


def _digest(file: str) -> str:
    path = Path(file)
    return file_sha256(path) if path.is_file() else ""
