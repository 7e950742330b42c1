"""What the loader reads in the target's programs and libraries."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

from ...commands import capture
from ...toolchain.target import Target

_MACHINES = {"arm": b"\x28\0", "aarch64": b"\xb7\0"}
_SHARED = re.compile(r"\.so(\.[\d.]+)?$")
FIXED_ADDRESS, MOVABLE = 2, 3


@dataclass(frozen=True)
class Elf:
    has_loader: bool
    is_static_program: bool
    soname: str
    needed: list[str]
    search_path: list[str]
    build_id: str
    has_symbols: bool
    has_debug_info: bool
    has_runpath: bool = False  # which keeps the loader from searching the program's folders for it

    @property
    def is_program(self) -> bool:
        return self.is_static_program or (self.has_loader and not _SHARED.search(self.soname))


def is_for(target: Target, path: Path) -> bool:
    """Whether a file is one of the target's programs or shared libraries, or a link to one."""
    return _machine(path) == _MACHINES[target.machine]


def is_binary(path: Path) -> bool:
    """Whether it is a program or a shared library, for any machine."""
    return bool(_machine(path))


def _machine(path: Path) -> bytes:
    if not path.is_file():
        return b""
    with path.open("rb") as stream:
        header = stream.read(20)
    is_elf = len(header) == 20 and header.startswith(b"\x7fELF")
    return header[18:] if is_elf and header[16] in (FIXED_ADDRESS, MOVABLE) else b""


def read(path: Path) -> Elf:
    """The builder's own readelf knows every machine. With --notes it would refuse some libraries, such as Qt's."""
    text = capture(
        ["readelf", "--wide", "--segments", "--sections", "--dynamic", "--hex-dump=.note.gnu.build-id", path]
    )

    def values(pattern: str) -> list[str]:
        return re.findall(pattern, text)

    has_loader = "[Requesting program interpreter" in text
    is_movable = "file type is DYN" in text
    sonames = values(r"\(SONAME\).*?\[(.*)\]")
    note_rows = values(r"(?m)^  0x\w+ ([0-9a-f ]{35}) ")
    build_id_rows = note_rows[1:]  # the first row is the note's header
    return Elf(
        has_loader=has_loader,
        is_static_program=not has_loader and (not is_movable or bool(values(r"\(FLAGS_1\).* PIE"))),
        soname=sonames[0] if sonames else "",
        needed=values(r"\(NEEDED\).*?\[(.*)\]"),
        search_path=[folder for each in values(r"\(R(?:UN)?PATH\).*?\[(.*)\]") for folder in each.split(":")],
        build_id="".join(build_id_rows).replace(" ", ""),
        has_symbols=" .symtab " in text,
        has_debug_info=" .debug_info " in text,
        has_runpath="(RUNPATH)" in text,
    )
