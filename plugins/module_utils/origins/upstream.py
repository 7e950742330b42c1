"""Origins that a library's authors publish: a release file, a commit or a wheel."""

from __future__ import annotations

import shutil
import urllib.parse
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Optional

from .. import web
from ..commands import capture
from .base import Network, Origin, Route


@dataclass(frozen=True)
class Url(Origin):
    url: str
    sha256: str

    def pins(self) -> list[str]:
        return [self.sha256]

    def describe(self) -> str:
        """The URL without its password, and without its query, in which some servers take a token."""
        return web.without_password(self.url).partition("?")[0]

    def routes(self, network: Network) -> list[Route]:
        return [Route(self.describe(), lasts=True, download=self._download)]

    def _download(self, into: Path) -> None:
        name = Path(urllib.parse.urlsplit(self.url).path).name
        web.get(self.url, into / (name or "download"))


@dataclass(frozen=True)
class Git(Origin):
    git: str
    commit: str

    pinned_by_checksum: ClassVar[bool] = False

    def pins(self) -> list[str]:
        return [self.commit]

    def describe(self) -> str:
        return web.without_password(self.git)

    def routes(self, network: Network) -> list[Route]:
        return [Route(self.describe(), lasts=True, download=self._download)]

    def _download(self, into: Path) -> None:
        repository = into / ".git"
        git = ["git", "-C", str(repository)]
        capture(["git", "init", "--quiet", "--bare", repository])
        capture([*git, "fetch", "--depth=1", "--", self.git, self.commit], env={"GIT_TERMINAL_PROMPT": "0"})
        capture([*git, "archive", "--prefix=source/", f"--output={into}/source.tar.gz", self.commit])
        shutil.rmtree(repository)


@dataclass(frozen=True)
class Wheel(Origin):
    wheel: str  # NAME==VERSION
    platform: str  # PYTHON-PLATFORM, such as cp311-manylinux2014_aarch64
    sha256: str
    architecture: Optional[str] = None

    def pins(self) -> list[str]:
        return [self.sha256]

    def describe(self) -> str:
        return f"PyPI: {self.wheel}"

    def routes(self, network: Network) -> list[Route]:
        return [Route(self.describe(), lasts=True, download=self._download)]

    def _download(self, into: Path) -> None:
        python, platform = self.platform.split("-")
        choice = ["--only-binary=:all:", f"--python-version={python[2:]}", f"--platform={platform}"]
        capture(["pip3", "download", "--quiet", "--no-deps", *choice, f"--dest={into}", self.wheel])
