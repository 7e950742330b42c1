"""What every kind of origin offers."""

from __future__ import annotations

import abc
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, ClassVar, Collection

from .. import debian_mirrors
from ..files import file_sha256


@dataclass(frozen=True)
class Network:
    """How this builder reaches Debian."""

    apt_state: Path
    debian_mirror: str = ""  # if empty, the builder's own
    debian_snapshot: str = ""  # if empty, no snapshot service is asked

    @property
    def snapshot_service(self) -> str:
        """The URL of Debian's snapshot service, or nothing if it may not be asked."""
        return "" if debian_mirrors.is_mirror_only() else self.debian_snapshot.strip().rstrip("/")


@dataclass(frozen=True)
class Route:
    """One way to an origin's files."""

    description: str
    lasts: bool  # whether it is meant to give the same files for ever
    download: Callable[[Path], None]  # into an empty folder


class Origin(abc.ABC):
    """Where a source comes from. An implementation is a frozen dataclass whose fields are its keys in YAML."""

    # False where the files are made here, so that their checksums are not known beforehand.
    pinned_by_checksum: ClassVar[bool] = True
    remedy: ClassVar[str] = ""  # if it cannot be had, and crossfleet_sources cannot replace it

    @abc.abstractmethod
    def pins(self) -> list[str]:
        """The checksum or commit of each file that it gives."""

    @abc.abstractmethod
    def describe(self) -> str:
        """One line for people, with no password in it."""

    @abc.abstractmethod
    def routes(self, network: Network) -> list[Route]:
        """The ways to the origin's files, in the order to try them. All give the same files."""


def cache_downloads(scratch: Path, checksums: Collection[str], sources: Path) -> None:
    """Move each wanted file that has arrived whole to `sources`, under its checksum."""
    for path in list(filter(Path.is_file, scratch.iterdir())):
        if (checksum := file_sha256(path)) in checksums:
            path.replace(sources / checksum)


def link_from_cache(checksum: str, into: Path) -> bool:
    """Link a file that an earlier download has left beside this download's folder. Say whether there is one."""
    kept = into.parent / checksum
    if not kept.exists() or file_sha256(kept) != checksum:
        return False
    os.link(kept, into / checksum)
    return True
