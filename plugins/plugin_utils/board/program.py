"""The program that runs on a board, joined from the sh files beside this one."""

from __future__ import annotations

import functools
import hashlib
from pathlib import Path

_HERE = Path(__file__).parent
RELOCATION = _HERE / "relocation.sh"  # an app's release has this part too, for when it is unpacked by hand
_FOR_FACTS = ("common", "units", "facts", "system")
_OTHERS = (
    *("lock", "jobs", "inspect", "relocation", "payload", "guards", "commands", "checks"),
    *("usable", "journal", "installing", "services", "switch", "sets", "prune", "apply", "runner"),
    *("pull", "fetch", "offers", "report", "enroll", "dev"),
)


def without_comments(path: Path) -> str:
    lines = (line.strip() for line in path.read_text().split("\n"))
    return "\n".join(line for line in lines if line and not line.startswith("#"))


def part(name: str) -> str:
    return without_comments(_HERE / f"{name}.sh")


@functools.cache
def facts_program() -> str:
    """As much as describes a board. It comes with the first command, since nothing is known of the board yet."""
    return "\n".join(map(part, _FOR_FACTS))


@functools.cache
def whole_program() -> str:
    """Its arguments, if it has any, are one of its functions and that function's arguments."""
    return "\n".join([facts_program(), *map(part, _OTHERS), '"$@"\n'])


@functools.cache
def root_program() -> str:
    return "\n".join(map(part, ("common", "system", "root")))


@functools.cache
def program_sha256() -> str:
    return hashlib.sha256(whole_program().encode()).hexdigest()


def program_name() -> str:
    """In a board's folder `.bin`."""
    return program_sha256()[:16]
