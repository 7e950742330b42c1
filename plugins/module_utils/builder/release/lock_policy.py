"""Refusing a 32-bit release in which two layouts of shared_ptr would meet. It would link, load, and corrupt memory.

Raspberry Pi OS builds its C++ code for ARMv6, where a shared_ptr's counts have a mutex. Debian's have none.
"""

from __future__ import annotations

import re
from pathlib import Path

from ...commands import capture
from ...errors import CrossfleetError, some_of
from ..sandbox.folders import Folders
from .libraries import Binary, Libraries

_POLICIES = {b"1": "mutex", b"2": "atomic"}
_COPY_A_PI = (
    "Use the Pi's own instead. Install its -dev package on a Pi, remove that from the app's packages, and "
    "copy the Pi as docs/targets.md says. Then add "
    "crossfleet_targets: {pios: {base: armhf, sysroot: {archive: board.tar}}} "
    "for all hosts, and for the Pis, crossfleet_target: pios"
)
_LEAVE_DEBIANS_OUT = (
    "Install the board's own build of it, copy the board again as the sysroot, and remove it from the app's packages"
)


def require_one(folders: Folders, libraries: Libraries, is_compiled_here: bool) -> None:
    library = folders.directory.library
    if library.target.machine != "arm":
        return
    own = (library.own_toolchain or library.target).abi.lock_policy
    policies = {path: _policies(folders, binary) for path, binary in libraries.binaries.items()}
    others = sorted(path for path, found in policies.items() if found - {own})
    # Ready programs meet the target's layout only in each other, and in the C++ library's std::filesystem.
    meets_ours = (
        is_compiled_here or any(own in found for found in policies.values()) or any(map(_walks_folders, others))
    )
    if others and meets_ours:
        other, remedy = ("mutex", _COPY_A_PI) if own == "atomic" else ("atomic", _LEAVE_DEBIANS_OUT)
        raise CrossfleetError(
            f"the shared_ptr of {some_of([path.name for path in others])} has the {other} lock policy, and that of the "
            f"target {library.target.name} has the {own} one. Their layouts differ, and a mix corrupts memory. {remedy}"
        )


def _policies(folders: Folders, binary: Binary) -> set[str]:
    """The names of its types show them. Code that only passes a shared_ptr on has no such name, and goes by its CPU."""
    data = binary.path.read_bytes()
    named = {_POLICIES[number] for number in re.findall(rb"_Lock_policyE([12])E", data)}
    is_built_here = binary.origin == binary.path and binary.facts.has_debug_info
    if named or is_built_here or b"St10shared_ptr" not in data:
        return named
    if re.search(r"Tag_CPU_arch: v[456]", capture(["readelf", "--arch-specific", binary.path])):
        return {"mutex"}
    return {"atomic"} if folders.packages and folders.packages in binary.origin.parents else set()


def _walks_folders(path: Path) -> bool:
    return b"directory_iterator" in path.read_bytes()
