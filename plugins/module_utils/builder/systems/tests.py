"""A project's own tests, in one form for every build system."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Dict, List

LIST = "tests.json"


@dataclass(frozen=True)
class Test:
    name: str
    command: List[str]
    folder: str
    environment: Dict[str, str] = field(default_factory=dict)
    seconds: int = 0  # its own time limit, if it has one
    should_fail: bool = False
    may_crash: bool = False  # whether a signal counts as the failure that it should have
    is_disabled: bool = False
    skip_code: int = -1
    # Patterns for its output, as CTest has them.
    passes_with: List[str] = field(default_factory=list)
    fails_with: List[str] = field(default_factory=list)
    skips_with: List[str] = field(default_factory=list)


@dataclass(frozen=True)
class Suite:
    placeholder: str  # for the folder of the tests' files, in the tests and in those files
    tests: List[Test]


def for_a_board(command: list[str]) -> list[str]:
    """A test's command with no emulator. A tool of the builder gets its bare name, since the board has it elsewhere."""
    first, *rest = (command[1:] if command and command[0].endswith("crossfleet-emulate") else command) or [""]
    is_a_tool = Path(first).parent.name in ("bin", "shims") and "/_/" not in first
    return [Path(first).name if is_a_tool else first, *rest]
