"""The one exception that users are meant to read."""

from __future__ import annotations


class CrossfleetError(Exception):
    """A fault that the user can mend. Its message names the cause and the remedy."""
