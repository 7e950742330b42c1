"""Names as people type them."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterable

from ..module_utils.errors import CrossfleetError


def name_list(value: object) -> list[str]:
    """Read a list of names from a list, or from the text that INI files and `-e` make of one."""
    items = value if isinstance(value, (list, tuple)) else [value]
    if not all(isinstance(item, str) for item in items):
        raise CrossfleetError(f"{value!r} is not a list of names. Write it as [first, second].")
    names = (name for item in items for name in re.split(r"""[\s,;\[\]'"]+""", str(item).lower()))
    return list(dict.fromkeys(filter(None, names)))


def unknown(kind: str, name: str, known: Iterable[str]) -> str:
    """Say that a name is unknown, and which known one is nearest."""
    nearest = difflib.get_close_matches(name.lower(), sorted(known), n=1, cutoff=0)
    return f"Unknown {kind} '{name}'. The nearest known one is '{nearest[0]}'."
