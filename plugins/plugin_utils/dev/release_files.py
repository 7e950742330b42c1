"""The files that the board runs under the playbook `dev`, and what it must be sent to have them."""

from __future__ import annotations

import hashlib
import io
import os
import tarfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from ...module_utils import trees
from ...module_utils.builder.assembly import Layout
from ...module_utils.builder.planned import HIDDEN, PRIVATE
from ...module_utils.files import file_sha256
from ..fleet.drift import Tree

Files = dict[str, Path | bytes]  # by the name in the release. A text that starts with #! is executable
_KEEPS_THE_PLACEHOLDER = ("files/", f"{HIDDEN}/placeholder")
_SMALL_BYTES = 1 << 18  # below this, starting gzip on a board takes longer than sending it all


def of_layout(layout: Layout, folder_of: Callable[[str], Path]) -> Files:
    """What the layout's archive would hold. `folder_of` finds an entry."""
    found: dict[str, Path | bytes] = {}
    for rule in layout.copies:
        for match in rule.matches(folder_of(rule.entry)):
            name = os.path.normpath(f"{rule.to}/{match.name}")
            found[name] = match
            if match.is_dir() and not match.is_symlink():
                found |= {f"{name}/{below}": path for below, path in trees.listing(match).items()}
    return found | {name: text.encode() for name, text in layout.texts.items()}


def unchanged_copies(sources: Mapping[str, Path], built: Path) -> dict[str, list[str]]:
    """For each source that the build has put in the folder `built` just as it is, its names there.

    Files are matched by name and contents. So an empty one has none, nor has one with a twin among the sources, or with
    a twin of another name in `built`.
    """
    sizes = {own.stat().st_size for own in sources.values()} - {0}
    shipped = defaultdict(list)
    for name, path in trees.listing(built).items():
        if path.is_file() and not path.is_symlink() and path.stat().st_size in sizes:
            shipped[file_sha256(path)].append(name)
    digests = {source: file_sha256(own) for source, own in sources.items()}
    twins = defaultdict(set)
    for source, own in sources.items():
        twins[digests[source]].add(own)
    copies = {source: shipped.get(digest, []) for source, digest in digests.items() if len(twins[digest]) == 1}
    return {
        source: names for source, names in copies.items() if {Path(name).name for name in names} == {Path(source).name}
    }


@dataclass(frozen=True)
class BoardUpdate:
    dropped: list[str]  # first
    archive: bytes


@dataclass
class BoardCopy:
    """The release as the board has it. Its real path is written over the placeholder here, as a deploy does there."""

    tree: Tree
    place: bytes
    placeholder: bytes

    def update(self, files: Files, names: Iterable[str] | None, settings: Mapping[str, bytes]) -> BoardUpdate:
        """Bring these files up to date, or all. The archive is for the session's folder on the board."""
        listed = files.get(f"{HIDDEN}/{PRIVATE}")
        private = os.fsdecode(listed.read_bytes()).split("\0") if isinstance(listed, Path) else []
        members = [(f"session/settings/{name}", ("file", "", False, True), data) for name, data in settings.items()]
        dropped = []
        if names is None:
            needed = {*files, *(str(parent) for name in files for parent in Path(name).parents)}
            dropped = sorted(self.tree.keys() - needed)
            self.tree = {name: state for name, state in self.tree.items() if name in needed}
        for name in files if names is None else names:
            state, data = self._read(name, files[name], name in private)
            had = self.tree.get(name)
            if had != state:
                dropped += [name] if had and had[0] != state[0] else []
                members.append((f"release/{name}", state, data))
                self.tree[name] = state
        return BoardUpdate(dropped, _archive(members))

    def _read(self, name: str, file: Path | bytes, is_private: bool) -> tuple[tuple[str, str, bool, bool], bytes]:
        if isinstance(file, bytes):
            data, is_executable = file, file.startswith(b"#!")
        elif file.is_symlink():
            return ("link", os.readlink(file), False, False), b""
        elif file.is_dir():
            return ("dir", "", False, False), b""
        else:
            data, is_executable = file.read_bytes(), bool(file.stat().st_mode & 0o100)
        if len(self.place) <= len(self.placeholder) and not name.startswith(_KEEPS_THE_PLACEHOLDER):
            data = data.replace(self.placeholder, self.place.ljust(len(self.placeholder), b"/"))
        return ("file", hashlib.sha256(data).hexdigest(), is_executable, is_private), data


def _archive(members: list[tuple[str, tuple[str, str, bool, bool], bytes]]) -> bytes:
    packed = io.BytesIO()
    is_small = sum(len(data) for _, _, data in members) < _SMALL_BYTES
    with (
        tarfile.open(fileobj=packed, mode="w")
        if is_small
        else tarfile.open(None, "w:gz", packed, compresslevel=1) as tar
    ):
        for name, (kind, target, is_executable, is_private), data in members:
            member = tarfile.TarInfo(name)
            member.type = {"file": tarfile.REGTYPE, "link": tarfile.SYMTYPE, "dir": tarfile.DIRTYPE}[kind]
            member.linkname = target if kind == "link" else ""
            member.mode = (0o755 if is_executable or kind == "dir" else 0o644) & (0o700 if is_private else 0o777)
            member.size, member.mtime = len(data), 1
            tar.addfile(member, io.BytesIO(data))
    return packed.getvalue()
