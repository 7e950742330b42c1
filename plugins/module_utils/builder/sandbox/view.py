"""What looks like the board to a build: the layers that go over the builder's /usr in a private namespace.

From the top they are our tools, the app's packages, links to the toolchain's and the stack's files, and marks that
hide the builder's own headers and libraries. The builder's programs show through. The board's run through QEMU,
unless the builder has the board's own architecture.
"""

from __future__ import annotations

import contextlib
import os
import stat
from pathlib import Path

from ...toolchain.target import Target
from .. import facts, imitation, supervisor
from ..supervisor import TEMPORARY_FOLDERS, PathRule
from . import identity, native, system_commands, tools
from .folders import USUAL_FOLDERS, Folders

_HIDDEN = (
    *("local/include", "bin/*-config", "local/bin/*-config", "lib/*.a", "local/lib/*.a"),
    *(f"{top}{kind}" for top in ("", "local/") for kind in ("lib/pkgconfig", "lib/cmake", "share/pkgconfig")),
    *("share/cmake", "local/share/cmake", "lib/*/pkgconfig", "lib/*/cmake"),
)
_EMPTY_FOLDERS = tuple(map(Path, ("/opt", "/srv", "/boot", "/home/pi", "/var/www")))  # as on a new board
_ELF_HEADERS = {"arm": (r"\x01", r"\x28"), "aarch64": (r"\x02", r"\xb7")}


def prepare(folders: Folders) -> None:
    target = folders.directory.library.target
    view = _view(folders)
    if view.exists():  # since an earlier step
        return
    for name in ("changes", "root", "tmp", *(f"installed{folder}" for folder in _EMPTY_FOLDERS)):
        (view / name).mkdir(parents=True)
    for prefix in folders.install_prefixes:
        for name in USUAL_FOLDERS:
            Path(f"{installed(folders)}{prefix}", name).mkdir(parents=True, exist_ok=True)
    places = {**_mounts(folders), **identity.write(folders.directory, view)}
    if imitation.is_native(target):
        places.update(native.mounts(target, view))
    else:
        (view / "binfmt").write_text(_registration(target))
    mounts = sorted(places.items(), key=lambda mount: len(mount[0].parts))
    (view / "mounts").write_bytes(os.fsencode("".join(f"{source}\n{place}\n" for place, source in mounts)))
    system_commands.write(folders)
    _link_toolchain(folders, view / "links")
    _hide_builders_own(target, view / "marks")


def enter(folders: Folders) -> list[str]:
    """The words that go before a command, to run it in the imitated board."""
    view = _view(folders)
    packages = [(folders.packages / "usr").resolve()] if folders.packages else []
    layers = ":".join(map(str, [tools.bare(folders).parent, *packages, view / "links", view / "marks"]))
    return [*imitation.unshare(), "sh", str(folders.directory.support / "enter.sh"), str(view), layers]


def rules(folders: Folders) -> dict[Path, PathRule]:
    """The supervisor's rules in the imitated board.

    The system's folders may be written, since they are not the builder's own.
    """
    own = [*_EMPTY_FOLDERS, *TEMPORARY_FOLDERS, *map(Path, folders.inputs.absolute)]
    return {
        **supervisor.system_rules(),
        **dict.fromkeys(supervisor.SYSTEM_FOLDERS, PathRule.SYSTEM),
        **dict.fromkeys(own, PathRule.LOGGED),
        supervisor.BESIDE_PROC: PathRule.READ_ONLY,
        **folders.directory.own_rules,
        native.builders_libraries(_view(folders)): PathRule.READ_ONLY,
    }


def mount_points(folders: Folders) -> list[Path]:
    return list(_mounts(folders))


def _view(folders: Folders) -> Path:
    return folders.work / "view"


def _mounts(folders: Folders) -> dict[Path, Path]:
    """For each place in the new root, what lies there."""
    directory = folders.directory
    as_they_are = [*supervisor.KERNEL_FOLDERS, *directory.tool_folders, directory.cache]
    return {
        **{folder: Path(f"{installed(folders)}{folder}") for folder in _EMPTY_FOLDERS},
        **{folder: _view(folders) / "tmp" for folder in TEMPORARY_FOLDERS},
        **{Path(path): folders.top / name for path, name in folders.inputs.absolute.items()},
        **{folder: folder for folder in as_they_are if folder.exists()},
    }


def installed(folders: Folders) -> Path:
    """Stands for / for what the commands wrote to the system's folders."""
    return _view(folders) / "installed"


def _registration(target: Target) -> str:
    bits, machine = _ELF_HEADERS[target.machine]
    magic = rf"\x7fELF{bits}\x01\x01" + r"\x00" * 9 + rf"\x02\x00{machine}\x00"
    mask = r"\xff" * 7 + r"\x00" + r"\xff" * 8 + r"\xfe\xff\xff\xff"
    return f":{target.machine}:M::{magic}:{mask}:{facts.emulator(target.machine)}:FP"


def _link_toolchain(folders: Folders, links: Path) -> None:
    target = folders.directory.library.target
    libraries = links / "lib" / target.triplet
    for prefix in folders.prefixes:
        _link_entries(prefix / "lib", libraries)
    if imitation.is_native(target) and not target.is_own:  # whose toolchain lies in /usr already
        links.mkdir(exist_ok=True)
        return
    toolchain = tools.toolchain_folders(folders)
    for folder in toolchain:
        _link_entries(folder, libraries)
    if imitation.is_native(target):  # whose own programs need the builder's loader
        (libraries / target.loader).unlink(missing_ok=True)
    else:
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
    hidden = [path for pattern in _HIDDEN for path in usr.glob(pattern)]
    if imitation.is_native(target):
        hidden += native.to_hide(target)
        hidden += [usr / "include"] if target.is_own else []
    else:
        hidden += [*usr.glob("include"), *usr.glob(f"lib/{target.triplet}")]
    hidden += [path for pattern in ("lib/*.so", "local/lib/*.so") for path in usr.glob(pattern) if path.is_symlink()]
    for path in sorted(set(hidden)):
        mark = marks / path.relative_to(usr)
        is_reached_by_a_link = path.parent.resolve() != path.parent
        is_hidden_already = any(folder.is_char_device() for folder in mark.parents)
        if path.name != "pkg-config" and not is_reached_by_a_link and not is_hidden_already:
            mark.parent.mkdir(parents=True, exist_ok=True)
            os.mknod(mark, stat.S_IFCHR, os.makedev(0, 0))
