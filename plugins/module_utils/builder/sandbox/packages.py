"""Unpacking an app's packages into a folder that is as near to an installed system as it can be without a script."""

from __future__ import annotations

import os
import re
import shlex
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import List

from ... import debian_control, trees
from ...commands import capture
from ...files import read_json, write_json
from ...plain import from_plain, to_plain
from ..directory import BuildDirectory
from . import install_scripts

INDEX = "packages.json"
PKGCONFIG = "pkgconfig"  # copies of the .pc files, for a build that does not see the packages at /usr
FOR_BUILDING = re.compile(
    r"usr/include/|usr/share/(doc|aclocal|bug|gdb|gir-1\.0|gtk-doc|vala|cmake.*|bash-completion)/"
    r"|.*/(pkgconfig|cmake|mkspecs|include|systemd|udev)/|.*\.(a|la|o|h|prl)$"
)
LIBRARY = re.compile(r"usr/lib(/\w+-linux-\w+)?/[^/]+\.so(\.[\d.]+)?")
_MERGED = ("bin", "lib", "sbin")
_UNUSED = re.compile(r"usr/share/(doc/[^/]+/(?!copyright$)|(man|info|locale|lintian)/)")


@dataclass(frozen=True)
class Unpacked:
    package: debian_control.Package
    files: List[str]  # its files and links, below the root, with those that its install script would have made
    lacks_script: bool  # whether that script would have made others too


@dataclass(frozen=True)
class Alternative:
    link: str
    target: str
    priority: int


def index(root: Path) -> list[Unpacked]:
    return [from_plain(Unpacked, each) for each in read_json(root / INDEX)]


def unpack(directory: BuildDirectory) -> None:
    root, scratch = directory.source, directory.build
    for name in _MERGED:
        (root / "usr" / name).mkdir(parents=True)
    with ThreadPoolExecutor(directory.compilers.local_jobs) as pool:
        folders = list(pool.map(lambda path: _extract(path, scratch / path.name), directory.downloads))

    unpacked, offered, scripts = [], [], []
    for folder in folders:
        [package] = debian_control.parse((folder / "control/control").read_text(errors="replace"))
        script = "".join(path.read_text(errors="replace") for path in folder.glob("control/postinst"))
        lacks_script = install_scripts.makes_unknown_files(package.name, script)
        unpacked.append(Unpacked(package, _move(folder / "files", root), lacks_script))
        offered += alternatives(script, directory.library.target.triplet)
        scripts.append(script)
    for name in _MERGED:
        (root / name).symlink_to(f"usr/{name}")
    trees.repair_links(root)
    _link_alternatives(root, offered)
    made = install_scripts.make_indexes(directory, root)
    for each, script in zip(unpacked, scripts):
        own = [folder for folder in made if any(name.startswith(f"{folder}/") for name in each.files)]
        each.files.extend(
            [*install_scripts.copy_config(root, script), *(name for folder in own for name in made[folder])]
        )
    _mend_linker_scripts(root)
    _copy_pkgconfig(root, directory.library.target.triplet)
    write_json(root / INDEX, to_plain(unpacked))
    (directory.entry / "licenses").mkdir()
    versions = sorted(f"{each.package.name} {each.package.version}\n" for each in unpacked)
    (directory.entry / "licenses/packages.txt").write_text("".join(versions))
    capture(["cp", "-al", f"{root}/.", directory.prefix])


def _extract(package: Path, into: Path) -> Path:
    into.mkdir()
    capture(["dpkg-deb", "--extract", package, into / "files"])
    capture(["dpkg-deb", "--control", package, into / "control"])
    return into


def merged(name: str) -> str:
    """Where a path below the root lies once /lib and its like are links into /usr."""
    return f"usr/{name}" if name.partition("/")[0] in _MERGED else name


def _move(folder: Path, root: Path) -> list[str]:
    """Return the names of the files and links. None is written through a link, which might lead to the builder's."""
    names = []
    for name, path in trees.listing(folder).items():
        place = root / merged(name)
        is_folder = path.is_dir() and not path.is_symlink()
        if _UNUSED.match(name):
            continue
        if is_folder:
            if place.is_symlink():
                place.unlink()
            place.mkdir(exist_ok=True)
        elif not os.path.lexists(place) or (place.is_symlink() and not path.is_symlink()):
            if path.is_symlink() and merged(name) != name:
                target = os.path.normpath(Path("/", name).parent / os.readlink(path))
                path.unlink()
                path.symlink_to(target)
            path.replace(place)
            names.append(merged(name))
    shutil.rmtree(folder)
    return names


def alternatives(script: str, triplet: str) -> list[Alternative]:
    """The links that a package's script would offer to update-alternatives."""
    values = {"DEB_HOST_MULTIARCH": triplet, **dict(re.findall(r"""(?m)^\s*(\w+)=["']?([\w./+-]+)["']?\s*$""", script))}
    text = re.sub(r"\$\{?(\w+)\}?", lambda name: values.get(name[1], name[0]), script.replace("\\\n", " "))
    found = []
    for line in re.findall(r"(?m)^[^#\n]*?update-alternatives\b(.*--install\b.*)$", text):
        try:
            words = shlex.split(line.partition(";")[0], comments=True)
            priority = int(words[words.index("--install") + 4])
            starts = [number for number, word in enumerate(words) if word in ("--install", "--slave")]
            found += [Alternative(words[start + 1], words[start + 3], priority) for start in starts]
        except (ValueError, IndexError):  # it is put together in a way that only the shell can follow
            continue
    return found


def _link_alternatives(root: Path, offered: list[Alternative]) -> None:
    for each in sorted(offered, key=lambda each: -each.priority):
        link, target = (root / merged(os.path.normpath(f"/{name}").lstrip("/")) for name in (each.link, each.target))
        if target.exists() and not link.exists():
            link.parent.mkdir(parents=True, exist_ok=True)
            link.unlink(missing_ok=True)
            link.symlink_to(os.path.relpath(target, link.parent.resolve()))


def _mend_linker_scripts(root: Path) -> None:
    """A library such as libbsd.so is a text that names others by their paths. Their names alone work anywhere."""
    for path in root.glob("usr/lib/*/lib*.so"):
        text = path.read_bytes() if path.is_file() and not path.is_symlink() and path.stat().st_size < 4096 else b""
        if re.search(rb"\b(GROUP|INPUT)\s*\(", text):
            path.write_bytes(re.sub(rb"(?<=[\s(])(/usr)?/lib/[\w-]+/(?=[^/\s]+[\s)])", b"", text))


def _copy_pkgconfig(root: Path, triplet: str) -> None:
    (root / PKGCONFIG).mkdir()
    for folder in ("usr/share", "usr/lib", f"usr/lib/{triplet}"):
        for path in filter(Path.is_file, (root / folder).glob("pkgconfig/*.pc")):
            text = re.sub(rb"(=|-I|-L|-isystem ?)/usr\b", rb"\1${pcfiledir}/../usr", path.read_bytes())
            (root / PKGCONFIG / path.name).write_bytes(text)
