"""A log as lines of plain text, in bounded memory."""

from __future__ import annotations

import io
import re
from typing import BinaryIO, Iterator

LONGEST = 4096  # a longer line keeps this many characters of its start, and as many of its end
_COLOUR = re.compile(r"\x1b\[[0-9;]*[mK]")


def without_colour(text: str) -> str:
    return _COLOUR.sub("", text) if "\x1b" in text else text


def read_lines(stream: BinaryIO) -> Iterator[str]:
    """Yield each line without its colours and its line end.

    The end of a long line is kept because a runner's next mark lands there when a test prints no newline.
    """
    text = io.TextIOWrapper(stream, encoding="utf-8-sig", errors="replace")
    try:
        while line := text.readline(LONGEST):
            piece, tail = line, ""
            while piece and piece[-1] != "\n":
                piece = text.readline(1 << 20)
                tail = (tail + piece)[-LONGEST:]
            yield without_colour(line + tail).rstrip("\n")
    finally:
        text.detach()  # the stream is the caller's to close
