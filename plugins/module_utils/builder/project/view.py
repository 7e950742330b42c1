"""What looks like the board to a build: the layers that go over the builder's /usr in a private namespace.

From the top they are our tools, the app's packages, links to the toolchain's and the stack's files, and marks that
hide the builder's own headers and libraries. The builder's programs show through. The board's run through QEMU.
"""

from __future__ import annotations

import contextlib
import os
import stat
from pathlib import Path

from ...commands import capture
from ...toolchain.target import Target
from .. import facts
from . import tools
from .folders import Folders

_HIDDEN = (
    *("include", "local/include", "bin/*-config", "local/bin/*-config", "lib/*.a", "local/lib/*.a"),
    *(f"{top}{kind}" for top in ("", "local/") for kind in ("lib/pkgconfig", "lib/cmake", "share/pkgconfig")),
    *("share/cmake", "local/share/cmake", "lib/*/pkgconfig", "lib/*/cmake"),
)
# An install may call these to tell the running system, which is not the one that will have the files.
_DO_NOTHING = (
    *("sbin/ldconfig", "bin/mandb", "bin/systemctl", "bin/udevadm", "bin/install-info", "sbin/setcap"),
    *("bin/update-desktop-database", "bin/update-mime-database", "bin/gtk-update-icon-cache"),
)
_ELF_HEADERS = {"arm": (r"\x01", r"\x28"), "aarch64": (r"\x02", r"\xb7")}


def prepare(folders: Folders) -> list[str]:
    """Make the layers. Return the words that go before a command, to run it there."""
    target = folders.directory.library.target
    view = folders.work / "view"
    (view / "changes").mkdir(parents=True)
    (view / "binfmt").write_text(_registration(target))
    (view / "cpuinfo").write_text(_cpuinfo(target, folders.directory.compilers.local_jobs))
    _write_answers(folders)
    _link_toolchain(folders, view / "links")
    _hide_builders_own(target, view / "marks")
    packages = [(folders.packages / "usr").resolve()] if folders.packages else []
    layers = ":".join(map(str, [tools.bare(folders).parent, *packages, view / "links", view / "marks"]))
    enter = ["sh", str(folders.directory.recipe / "enter.sh"), str(view), str(folders.directory.cache), layers]
    return [*facts.UNSHARE, *enter]


def installed(folders: Folders) -> Path:
    """Stands for / for what the commands wrote to the system's folders."""
    return folders.work / "view/installed"


def _registration(target: Target) -> str:
    bits, machine = _ELF_HEADERS[target.machine]
    magic = rf"\x7fELF{bits}\x01\x01" + r"\x00" * 9 + rf"\x02\x00{machine}\x00"
    mask = r"\xff" * 7 + r"\x00" + r"\xff" * 8 + r"\xfe\xff\xff\xff"
    return f":{target.machine}:M::{magic}:{mask}:{facts.emulator(target.machine)}:FP"


def _cpuinfo(target: Target, cores: int) -> str:
    features = "fp asimd" if target.machine == "aarch64" else " ".join(["half thumb fastmult", *target.cpu_features])
    core = f"Features\t: {features}\nCPU implementer\t: 0x41\nCPU architecture: {target.cpu_architecture}\n\n"
    return "".join(f"processor\t: {number}\n{core}" for number in range(cores))


def _write_answers(folders: Folders) -> None:
    """The programs by which a build asks what machine it is on, or changes that machine."""
    target, usr = folders.directory.library.target, tools.bare(folders).parent
    for name in _DO_NOTHING:
        tools.write_script(usr / name, "")
    tools.forward(usr / "bin/sudo", "env")
    tools.forward(usr / "bin/ldd", f"/lib/{target.loader} --list")
    answers = {
        "dpkg": ("--print-architecture", target.architecture),
        "getconf": ("LONG_BIT", "64" if target.machine == "aarch64" else "32"),
    }
    for name, (question, answer) in answers.items():
        copy = folders.work / "tools" / name
        capture(["cp", f"/usr/bin/{name}", copy])
        tools.write_script(usr / "bin" / name, f'[ "$*" != {question} ] || exec echo {answer}\nexec {copy} "$@"')


def _link_toolchain(folders: Folders, links: Path) -> None:
    target = folders.directory.library.target
    toolchain = tools.toolchain_folders(folders)
    for folder in (*(prefix / "lib" for prefix in folders.prefixes), *toolchain):
        _link_entries(folder, links / "lib" / target.triplet)
    loader = next(path for folder in toolchain for path in folder.glob(target.loader))
    (links / "lib" / target.loader).symlink_to(loader)
    root = target.folder(folders.directory.cache) / "root" if target.is_own else Path("/usr", target.triplet)
    for folder in (root / "include", root / "usr/include"):
        _link_entries(folder, links / "include")
    if target.sysroot:
        _link_entries(root / "usr/share/pkgconfig", links / "share/pkgconfig")
        for name in ("include", "lib"):
            _link_entries(root / "usr/local" / name, links / "local" / name)


def _link_entries(folder: Path, into: Path) -> None:
    into.mkdir(parents=True, exist_ok=True)
    for path in folder.glob("*"):
        with contextlib.suppress(FileExistsError):
            (into / path.name).symlink_to(path)


def _hide_builders_own(target: Target, marks: Path) -> None:
    usr = Path("/usr")
    hidden = [path for pattern in (*_HIDDEN, f"lib/{target.triplet}") for path in usr.glob(pattern)]
    hidden += [path for pattern in ("lib/*.so", "local/lib/*.so") for path in usr.glob(pattern) if path.is_symlink()]
    for path in sorted(hidden):
        mark = marks / path.relative_to(usr)
        is_reached_by_a_link = path.parent.resolve() != path.parent
        if path.name != "pkg-config" and not is_reached_by_a_link and not mark.parent.is_char_device():
            mark.parent.mkdir(parents=True, exist_ok=True)
            os.mknod(mark, stat.S_IFCHR, os.makedev(0, 0))
