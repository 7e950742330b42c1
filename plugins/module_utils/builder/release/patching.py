"""Changing what a binary tells the loader, with patchelf, and making sure that a kernel would still load it."""

from __future__ import annotations

import re
from pathlib import Path
from typing import NamedTuple, Sequence

from ...commands import capture
from ...errors import CrossfleetError
from .elf import FIXED_ADDRESS, MOVABLE

_TYPE_OFFSET = 16
_LARGEST_PAGE = 65536
_SEGMENT = re.compile(r"(?m)^ +(\w+) +(0x\w+) (0x\w+) 0x\w+ (0x\w+) (0x\w+) .{3} (0x\w+|0)$")


class Segment(NamedTuple):
    kind: str
    offset: int
    address: int
    file_size: int
    memory_size: int
    alignment: int


def patch(path: Path, changes: Sequence[Sequence[str]]) -> None:
    """Each change is one call's arguments.

    In a program with a fixed address, patchelf makes room below the first segment, where a kernel maps nothing. In a
    movable one it adds a segment at the end, which serves both kinds. So the file says that it is movable meanwhile.
    """
    if not changes:
        return
    before = segments(path)
    kind = _set_type(path, MOVABLE)
    try:
        for change in changes:
            capture(["patchelf", "--page-size", str(_LARGEST_PAGE), *change, path])
    except CrossfleetError as error:
        raise CrossfleetError(
            f"{path.name} cannot be made to load the release's libraries: {error}. "
            "If it is packed, has lost its section headers or is not whole, give it as its linker wrote it"
        ) from error
    _set_type(path, kind)
    if fault := load_fault(before, segments(path), has_fixed_address=kind == FIXED_ADDRESS):
        version = capture(["patchelf", "--version"]).strip()
        raise CrossfleetError(
            f"{version} has damaged {path.name}: {fault}. Put another release of patchelf first on the builder's PATH"
        )


def _set_type(path: Path, kind: int) -> int:
    """Return the type that it had."""
    with path.open("r+b") as stream:
        stream.seek(_TYPE_OFFSET)
        [had] = stream.read(1)
        stream.seek(_TYPE_OFFSET)
        stream.write(bytes([kind]))
    return had


def segments(path: Path) -> list[Segment]:
    rows = _SEGMENT.findall(capture(["readelf", "--wide", "--segments", path]))
    return [Segment(kind, *(int(number, 16) for number in numbers)) for kind, *numbers in rows]


def load_fault(before: Sequence[Segment], after: Sequence[Segment], has_fixed_address: bool) -> str:
    """Why a kernel or a loader would refuse a patched file, which QEMU might still run. Empty if neither would."""
    old, loads = ([each for each in listed if each.kind == "LOAD"] for listed in (before, after))
    page = min(each.alignment for each in old)
    if not loads or (has_fixed_address and loads[0].address < old[0].address):
        return "it has moved to a lower address, where a kernel maps nothing"
    if any((each.address - each.offset) % page for each in loads):
        return "a segment is not aligned"
    if any(one.address + one.memory_size > other.address for one, other in zip(loads, loads[1:])):
        return "its segments overlap"
    for part in (each for each in after if each.kind in ("PHDR", "INTERP", "DYNAMIC")):
        if not any(_holds(load, part) for load in loads):
            return f"its {part.kind} lies in no segment"
    return ""


def _holds(load: Segment, part: Segment) -> bool:
    is_within = load.offset <= part.offset and part.offset + part.file_size <= load.offset + load.file_size
    return is_within and part.address - part.offset == load.address - load.offset
