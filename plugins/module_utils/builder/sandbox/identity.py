"""How the imitated board says which model it is, and whether a build has asked."""

from __future__ import annotations

import dataclasses
import re
from pathlib import Path

from ...board_models import MODELS, RASPBERRY_PI
from ...errors import CrossfleetError
from ...toolchain.target import Target
from .. import record
from ..directory import BuildDirectory
from ..supervisor import BESIDE_PROC, COMPILERS, CPUINFO, Access, AccessKind, is_about_the_board

_FIRMWARE = Path("/sys/firmware")
_ASKS_AFTER_THE_CPU = re.compile(
    rb"(?i)\b(grep|egrep|awk|sed|regex)\b.*(?<![\w$({])(processor|cores|features|flags|neon|vfp|asimd|sse|avx|architecture)"
)
_ASKS_AFTER_THE_MODEL = re.compile(rb"(?i)model(?!.name)|hardware|revision|serial|raspberry|\bpi\b|bcm|tegra|jetson")
_NAME_LENGTH = 15  # of a process


def write(directory: BuildDirectory, view: Path) -> dict[Path, Path]:
    """Write the board's answers. Return what must lie at each place for them."""
    model = directory.library.model
    files = {f"firmware/devicetree/base/{name}": data for name, data in model.device_tree.items()}
    files["proc/cpuinfo.txt"] = (
        _cores(directory.library.target, directory.compilers.local_jobs) + model.cpuinfo
    ).encode()
    if model.release_file:
        files[f"etc/{model.release_file}"] = f"{model.title}\n".encode()
    files.update(_users(model.family))
    for name in ("etc", "firmware"):
        (view / name).mkdir()
    for name, data in files.items():
        (view / name).parent.mkdir(parents=True, exist_ok=True)
        (view / name).write_bytes(data)
    (view / "proc/device-tree").symlink_to(_FIRMWARE / "devicetree/base")
    # From 8.2 on, QEMU answers for /proc/cpuinfo by itself, unless that is a link.
    (view / "proc/cpuinfo").symlink_to(BESIDE_PROC / "cpuinfo.txt")
    return {BESIDE_PROC: view / "proc", _FIRMWARE: view / "firmware"}


def _users(family: str) -> dict[str, bytes]:
    """The builder's users and groups, with those to which an install rule for a Pi gives its files."""
    users = {"pi": "pi:x:1000:1000::/home/pi:/bin/bash\n"}
    groups = {name: f"{name}:x:1000:\n" for name in ("pi", "gpio", "i2c", "spi", "input", "render", "netdev")}
    files = {}
    for name, added in {"etc/passwd": users, "etc/group": groups}.items() if family == RASPBERRY_PI else ():
        text = Path("/", name).read_bytes()
        files[name] = text + "".join(line for own, line in added.items() if f"\n{own}:".encode() not in text).encode()
    return files


def _cores(target: Target, count: int) -> str:
    features = "fp asimd" if target.machine == "aarch64" else " ".join(["half thumb fastmult", *target.cpu_features])
    core = f"Features\t: {features}\nCPU implementer\t: 0x41\nCPU architecture: {target.cpu_architecture}\n\n"
    return "".join(f"processor\t: {number}\n{core}" for number in range(count))


def record_if_asked(directory: BuildDirectory) -> None:
    """If a build has asked which model it is on, add to its record the family that it is for, and a note."""
    model, so_far = directory.library.model, record.read(directory.entry)
    if not (model.family and _was_asked(directory)):
        return
    if _is_imitated(directory):
        family = model.family
        note = (
            f"Its build asks which board it is on, and was told {model.title}. If it tells the models apart, "
            f"set its imitate_board to one of {', '.join(MODELS)}."
        )
    else:
        family = ""
        note = "Its build asks which board it is on, and gets the builder's own answer, since it does not imitate one."
    dataclasses.replace(so_far, family=family, notes=[*so_far.notes, note]).write(directory.entry)


def _is_imitated(directory: BuildDirectory) -> bool:
    return any(step.imitates_board for step in directory.library.system_steps)


def _was_asked(directory: BuildDirectory) -> bool:
    accesses = directory.supervisor.accesses()
    asked = {each for each in accesses if is_about_the_board(each.path)}
    _require_release_file(directory, asked)
    if any(each.path not in CPUINFO for each in asked):
        return True
    readers = {each.program for each in asked if each.use == AccessKind.READ}
    return bool(readers) and _reads_cpuinfo_for_the_model(accesses, readers)


def _require_release_file(directory: BuildDirectory, asked: set[Access]) -> None:
    own = Path("/etc", directory.library.model.release_file)
    if _is_imitated(directory) and any(each.path == own and not each.exists for each in asked):
        raise CrossfleetError(
            f"it looks for {own}, which cannot be shown to it, since the builder has mounts of its own in /etc. "
            "Use a builder that is no container, or have the project ask /proc/device-tree/model"
        )


def _reads_cpuinfo_for_the_model(accesses: set[Access], readers: set[str]) -> bool:
    """Many builds read cpuinfo only to count the cores or to look for NEON, and their lines that name it say so.

    The C code matters only if one of the project's own programs was the reader.
    """
    made = {each.path.name[:_NAME_LENGTH] for each in accesses if each.use == AccessKind.WRITE}
    is_read_by_its_own = not made.isdisjoint(readers)
    read = (each for each in accesses if each.use == AccessKind.READ and not is_about_the_board(each.path))
    files = {each.path for each in read if is_read_by_its_own or each.program not in COMPILERS}
    texts = (path.read_bytes() for path in files if path.is_file())
    lines = [line for text in texts if b"cpuinfo" in text for line in text.splitlines() if b"/proc/cpuinfo" in line]
    if is_read_by_its_own and not lines:  # it has been removed
        return True
    return any(_ASKS_AFTER_THE_MODEL.search(line) or not _ASKS_AFTER_THE_CPU.search(line) for line in lines)
