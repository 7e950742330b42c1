"""Python's distributions, as the lock file has them."""

from __future__ import annotations

import enum
import urllib.parse
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar, List, Sequence

from .. import web
from .base import Network, Origin, Route, link_from_cache
from .upstream import Git


class Supply(str, enum.Enum):
    WHEEL = "wheel"
    DEBIAN = "debian"
    SOURCE = "source"
    BOARD = "board"  # one of its system packages


@dataclass(frozen=True)
class PythonDistribution:
    name: str  # in lower case, with - between its words
    version: str
    supply: Supply
    # A wheel or a source has a URL with a checksum or a commit, or else a path from the project.
    url: str = ""
    sha256: str = ""
    commit: str = ""
    path: str = ""
    package: str = ""  # Debian's
    modules: List[str] = field(default_factory=list)  # at the top of a board's package

    @property
    def pin(self) -> str:
        return f"{self.name}=={self.version}"

    @property
    def filename(self) -> str:
        return urllib.parse.unquote(Path(self.path or urllib.parse.urlsplit(self.url).path).name)


@dataclass(frozen=True)
class PythonFiles(Origin):
    remedy: ClassVar[str] = (
        "Check the network and the app's python_indexes. If a file has moved, run once with "
        "-e crossfleet_update_packages=true."
    )

    python_files: List[PythonDistribution]
    indexes: List[str] = field(default_factory=list)  # as the user has them, with their passwords

    def pins(self) -> list[str]:
        return [each.sha256 for each in self.python_files]

    def describe(self) -> str:
        return ", ".join(each.pin for each in self.python_files)

    def routes(self, network: Network) -> list[Route]:
        def download(into: Path) -> None:
            for each in self.python_files:
                if not link_from_cache(each.sha256, into):
                    web.get(with_login(each.url, self.indexes), into / each.filename)

        return [Route(self.describe(), lasts=True, download=download)]


def with_login(url: str, indexes: Sequence[str]) -> str:
    """The URL with the login of the index that is on its server, if one is."""
    parts = urllib.parse.urlsplit(url)
    for index in map(urllib.parse.urlsplit, indexes):
        if (index.scheme, index.netloc.rpartition("@")[2]) == (parts.scheme, parts.netloc) and index.username:
            return parts._replace(netloc=index.netloc).geturl()
    return url


def source_origin(source: PythonDistribution, indexes: Sequence[str]) -> Git | PythonFiles:
    return Git(source.url, source.commit) if source.commit else PythonFiles([source], list(indexes))
