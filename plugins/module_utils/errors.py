"""The one exception that users are meant to read."""

from __future__ import annotations

from typing import Sequence


class CrossfleetError(Exception):
    """A fault that the user can mend. Its message names the cause and the remedy."""


def printable(text: str) -> str:
    """The text with a space for each character that could steer a terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def some_of(names: Sequence[str], most: int = 20) -> str:
    """List the first names for a message, and say how many more there are."""
    listed = ", ".join(names[:most])
    return f"{listed} and {len(names) - most} more" if len(names) > most else listed
