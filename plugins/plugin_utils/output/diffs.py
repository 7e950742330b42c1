"""A file's two texts as Ansible's `--diff` takes them, with secrets hidden and nothing that could steer a terminal."""

from __future__ import annotations

import difflib
import re
from collections.abc import Sequence

from ...module_utils.errors import printable
from .secrets import HIDDEN, hide, secrets_in

MOST_CHARACTERS = 200_000
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")  # bytes that are no UTF-8 are held as surrogates


def shown_diff(header: str, before: str, after: str, secrets: Sequence[str]) -> dict[str, str]:
    """The key `prepared` holds a sentence on what the two texts do not show."""
    header = printable(hide(header, secrets))
    if max(len(before), len(after)) > MOST_CHARACTERS:
        return {"prepared": f"{header} changes, and is too long to show.\n"}
    if _NOT_TEXT.search(before + after):
        return {"prepared": f"{header} changes, and is no text.\n"}

    old, new = _shown_lines(before, secrets), _shown_lines(after, secrets)
    diff = {
        "before_header": header,
        "after_header": header,
        "before": "\n".join(_without_former_secrets(old, new)),
        "after": "\n".join(new),
    }
    old_secrets, new_secrets = secrets_in(before, secrets), secrets_in(after, secrets)
    if old_secrets and new_secrets and old_secrets != new_secrets:
        diff["prepared"] = f"{header}: a secret in it changes.\n"
    elif old == new:
        diff["prepared"] = f"{header} changes in a way that cannot be shown.\n"
    return diff


def _shown_lines(text: str, secrets: Sequence[str]) -> list[str]:
    return [printable(line.expandtabs()) for line in hide(text, secrets).split("\n")]


def _without_former_secrets(old: list[str], new: list[str]) -> list[str]:
    """A line that gives way to one with a secret may have held a secret too, which no vault knows. It is hidden."""
    shown = list(old)
    for _kind, old_start, old_end, new_start, new_end in difflib.SequenceMatcher(None, old, new).get_opcodes():
        if old[old_start:old_end] == new[new_start:new_end]:
            continue
        if any(HIDDEN in line for line in new[new_start:new_end]):
            for place in range(old_start, old_end):
                if old[place] and HIDDEN not in old[place]:
                    shown[place] = HIDDEN
    return shown
