"""Packing that gives the same bytes every time, and unpacking that stays in its folder."""

from __future__ import annotations

import contextlib
import fnmatch
import gzip
import os
import stat
import tarfile
import zipfile
from pathlib import Path
from typing import Collection, Mapping, Sequence

from . import trees
from .commands import capture
from .errors import CrossfleetError

# 2000-01-01: in the past even for a board whose clock was never set by a network.
EPOCH = 946684800
MAX_BYTES = 4 << 30
DEB_MAGIC = b"!<arch>\n"
ZIP_MAGIC = b"PK\3\4"


def pack(entries: Mapping[str, Path], archive: Path, level: int = 6, private: Collection[str] = ()) -> None:
    """Write a gzipped tar file that holds no time, owner or umask. Only its owner may read what is `private`."""
    with contextlib.ExitStack() as stack:
        raw = stack.enter_context(archive.open("wb"))
        packed = stack.enter_context(gzip.GzipFile("", "wb", level, raw, mtime=0))
        tar = stack.enter_context(tarfile.open(fileobj=packed, mode="w", format=tarfile.GNU_FORMAT))
        for name, path in entries.items():
            _add(tar, name, path, name in private)


def _add(tar: tarfile.TarFile, name: str, path: Path, is_private: bool) -> None:
    status = path.lstat()
    member = tarfile.TarInfo(name)
    member.mtime = EPOCH
    member.mode = 0o755 if status.st_mode & stat.S_IXUSR else 0o644
    if is_private:
        member.mode &= 0o700
    if stat.S_ISREG(status.st_mode):
        member.size = status.st_size
        with path.open("rb") as stream:
            tar.addfile(member, stream)
    elif stat.S_ISLNK(status.st_mode):
        member.type, member.linkname = tarfile.SYMTYPE, os.readlink(path)
        tar.addfile(member)
    else:
        member.type = tarfile.DIRTYPE
        tar.addfile(member)


def unpack(archive: Path, into: Path, label: str, exclude: Sequence[str] = (), check_links: bool = True) -> None:
    """Unpack a tar file, a wheel or a Debian package. `label` names it in errors; `exclude` holds tar's patterns."""
    into.mkdir(parents=True, exist_ok=True)
    with archive.open("rb") as stream:
        start = stream.read(512)
    if not start:
        raise CrossfleetError(f"{label} is empty. Download it again.")
    if is_page(start):
        raise CrossfleetError(
            f"{label} is a web page, not an archive: a server's error page was saved in its place. Download it again."
        )
    if start.startswith(DEB_MAGIC):
        capture(["dpkg-deb", "--extract", archive, into])
        return
    if start.startswith(ZIP_MAGIC):
        _unzip(archive, into, label, exclude)
        return
    # GNU tar never writes outside `into`: it skips '..', strips a leading '/', and makes links last.
    command = [
        "tar",
        "--extract",
        "--no-same-owner",
        "--no-same-permissions",
        f"--file={archive}",
        f"--directory={into}",
    ]
    try:
        said = capture(
            [*command, "--no-wildcards-match-slash", *(f"--exclude={pattern}" for pattern in exclude)],
            env={"TAR_OPTIONS": ""},
        )
    except CrossfleetError as error:
        said = str(error)
        if "contains '..'" not in said:
            raise CrossfleetError(
                f"{label} cannot be unpacked ({said}). It must be a whole tar file, plain or compressed."
            ) from None
    escapes = [said.strip()] if "contains '..'" in said or "Removing leading" in said else []
    if check_links and not escapes:
        escapes = _escaping_links(into)
    if escapes:
        raise CrossfleetError(f"{label} has paths that leave its folder ({escapes[0]}). Use an archive without them.")


def _unzip(archive: Path, into: Path, label: str, exclude: Sequence[str]) -> None:
    """Python makes no links, and keeps every name within the folder."""
    try:
        with zipfile.ZipFile(archive) as wheel:
            names = [name for name in wheel.namelist() if not any(fnmatch.fnmatch(name, each) for each in exclude)]
            wheel.extractall(into, names)
    except zipfile.BadZipFile as error:
        raise CrossfleetError(f"{label} cannot be unpacked ({error}). It must be a whole zip file.") from None


def is_page(start: bytes) -> bool:
    return start.lstrip(b"\xef\xbb\xbf \t\r\n").lower().startswith((b"<!doctype", b"<html", b"<?xml", b"<head"))


def _escaping_links(root: Path) -> list[str]:
    real = root.resolve()
    return [
        f"{name} -> {os.readlink(path)}"
        for name, path in trees.listing(root).items()
        if path.is_symlink() and os.path.commonpath([real, os.path.realpath(path)]) != str(real)
    ]
