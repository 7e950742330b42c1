"""Compares what the compiler reads for a file alone with what it reads for that file in a batch."""

from __future__ import annotations

import collections
import functools
import os
from typing import Callable, Iterable, Iterator, NamedTuple, Sequence, Tuple

from . import lookup
from .outline import Outline, Place, outline
from .preprocessor import Piece, Preprocessed

# What a batch has before and after each of its files, when it is preprocessed for this comparison.
MARKS = ("#pragma crossfleet begin", "#pragma crossfleet end")

Line = Tuple[Place, str]


class OutlinedPiece(NamedTuple):
    piece: Piece
    place: Place
    outline: Outline


class Comparer:
    """Keeps the outlines of the pieces that it has read, since most come again in each file."""

    def __init__(self, is_shared: Callable[[str], bool]) -> None:
        """`is_shared` tells the names that the recipe vouches for."""
        self._is_shared = is_shared
        self._outline = functools.lru_cache(maxsize=None)(outline)

    def changed(self, batch: Preprocessed, alone: Sequence[Preprocessed]) -> dict[int, str]:
        """The files that the batch may change, by their number in it, each with the reason."""
        spans = self._spans(batch.pieces)
        names = lookup.BatchNames([_outlines(span) for span in spans], self._is_shared)
        read: collections.Counter[Reading] = collections.Counter()
        system_lines: set[Line] = set()
        reasons = {}
        for number, (span, file) in enumerate(zip(spans, alone)):
            own = self._parts(file.pieces)
            readings = _readings(span)
            read.update(readings)
            system_lines.update(line for reading in readings if reading.system for line in _lines(reading))
            reason = (
                _lasting_effect(own)
                or _lasting_effect(span)
                or _other_text(own, span, read, system_lines)
                or _shared_state(own, span, self._is_shared)
                or names.other_meaning(_outlines(own))
            )
            if reason:
                reasons[number] = reason
        if len(spans) < len(alone):
            reasons[len(spans)] = "the preprocessor stops at it"
        return reasons

    def _spans(self, pieces: Iterable[Piece]) -> list[list[OutlinedPiece]]:
        """Each file's share of the batch. What `-include` puts before all is the first file's.

        Each starts afresh, since a file that leaves anything open is taken out.
        """
        spans = []
        span: list[Piece] = []
        for piece in pieces:
            if piece.text.startswith(MARKS[1]):
                spans.append(self._parts(span))
            if not piece.text.endswith(MARKS[0]):
                span.append(piece)
            elif spans:
                span = []
        return spans

    def _parts(self, pieces: Iterable[Piece]) -> list[OutlinedPiece]:
        parts = []
        place = Place()
        for piece in pieces:
            found = self._outline(piece.text, place)
            parts.append(OutlinedPiece(piece, place, found))
            place = found.end
        return parts


def _outlines(parts: Iterable[OutlinedPiece]) -> list[lookup.Text]:
    return [lookup.Text(part.piece, part.outline) for part in parts]


class Reading(NamedTuple):
    """One #include of a file: where it stood, and the text that came of it."""

    file: str
    system: bool
    place: Place
    texts: tuple[str, ...]


def _readings(parts: Iterable[OutlinedPiece]) -> collections.Counter[Reading]:
    found: list[tuple[OutlinedPiece, list[str]]] = []
    latest: dict[str, list[str]] = {}
    for part in parts:
        piece = part.piece
        if piece.first or piece.file not in latest:
            latest[piece.file] = []
            found.append((part, latest[piece.file]))
        latest[piece.file].append(piece.text)
    readings = (Reading(part.piece.file, part.piece.system, _place(part), tuple(texts)) for part, texts in found)
    return collections.Counter(readings)


def _place(part: OutlinedPiece) -> Place:
    """System headers include each other within `extern "C"` and default visibility, and are written to allow it."""
    place = part.place
    if not part.piece.system or place == Place():
        return place
    brackets = tuple(bracket for bracket in place.brackets if bracket.kind != "linkage")
    pragmas = tuple(pragma for pragma in place.pragmas if pragma != "GCC visibility push default")
    return Place(brackets, pragmas)


def _lasting_effect(parts: Sequence[OutlinedPiece]) -> str:
    end = parts[-1].outline.end if parts else Place()
    if end.pragmas:
        return f"it leaves `#pragma {end.pragmas[0]}` in force"
    if end.brackets:
        return "its brackets do not pair up"
    if any(part.outline.counts for part in parts):
        return "it uses the value of __COUNTER__"
    return ""


def _lines(reading: Reading) -> Iterator[Line]:
    return ((reading.place, line.strip()) for text in reading.texts for line in text.split("\n"))


def _other_text(
    own: Sequence[OutlinedPiece],
    span: Sequence[OutlinedPiece],
    read: collections.Counter[Reading],
    system_lines: set[Line],
) -> str:
    """Each header must give the same text as alone, here or earlier in the batch, and nothing may be added."""
    for reading in _readings(own) - read:
        # Several of the C library's headers can declare one type, and whichever comes first does.
        has_moved = reading.system and system_lines.issuperset(_lines(reading))
        if not has_moved:
            return f"{os.path.basename(reading.file)} reads otherwise"
    remaining = (part.piece for part in own)
    for part in span:
        if not part.piece.system and part.piece not in remaining:
            return f"{os.path.basename(part.piece.file)} reads otherwise"
    return ""


def _shared_state(own: Sequence[OutlinedPiece], span: Sequence[OutlinedPiece], is_shared: Callable[[str], bool]) -> str:
    """Alone, a file has its own copy of a header's static variable. In a batch it has that of an earlier file."""
    here = {part.piece for part in span}
    for part in own:
        if part.outline.private_state and part.piece not in here:
            for name in sorted(part.outline.private_state):
                if not (is_shared(name) or _is_of_the_compiler(name)):
                    return f"it would share the static `{name}` of {os.path.basename(part.piece.file)}"
    return ""


def _is_of_the_compiler(name: str) -> bool:
    """A reserved name, such as the C++ library's `__ioinit`. The library does not count on having several."""
    return name.startswith("__")
