"""What the doctor has found, and its list."""

from __future__ import annotations

import textwrap
from collections.abc import Mapping
from dataclasses import dataclass

from ..diagnosis.rules import diagnose
from ..report.text import printable

WIDTH = 116


@dataclass(frozen=True)
class Finding:
    text: str
    is_fault: bool = True  # or else only worth knowing

    @classmethod
    def of(cls, message: str, log: str = "") -> Finding:
        """The finding for a failure's message, with the remedy if the failure is a known one."""
        remedies = [found.remedy for found in diagnose(f"{message}\n{log}")[:1]]
        return cls(" ".join([f"{message.strip().rstrip('.')}.", *remedies]))


def listing(found: Mapping[str, list[Finding]]) -> str:
    wrapper = textwrap.TextWrapper(WIDTH, "", "    ", break_long_words=False, break_on_hyphens=False)
    lines = []
    for subject, findings in found.items():
        lines.append(f"{subject}: {'WRONG' if any(each.is_fault for each in findings) else 'ok'}")
        lines += [wrapper.fill(f"  {'-' if each.is_fault else 'Note:'} {each.text}") for each in findings]
    return str(printable("\n".join(lines)))
